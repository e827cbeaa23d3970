package diagnose

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// otherNames lists every server but the built-in one that was asked for or is in some file.
func (c *Checker) otherNames() []string {
	names := slices.Concat(c.Request.Names, c.files.names())
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), c.Request.BuiltIn.hasName)
}

func (c *Checker) checkNamed(ctx context.Context, name string) {
	entries, hidden := c.files.entriesNamed(name)
	if len(entries) == 0 && !hidden {
		c.Report(Subject{ID: "registered", Title: "Registered", Server: name}, notRegistered(name, c.files.names()))
	}
	for _, entry := range entries {
		c.CheckEntry(ctx, entry, Connection{})
	}
}

func notRegistered(name string, known []string) Check {
	detail := fmt.Sprintf("No editor's file has a server named %q.", name)
	for _, other := range known {
		if strings.EqualFold(strings.TrimSpace(other), strings.TrimSpace(name)) {
			return Failed(NotRegistered, detail, fmt.Sprintf("There is one named %q.", other))
		}
	}
	return Failed(NotRegistered, detail, "Check the name with `mcpdesk servers`, or pass --project for a project's own servers.")
}

// checkOthersPrograms looks at the servers that were not asked about, for those that a move of MCP Desk has broken.
func (c *Checker) checkOthersPrograms() {
	for _, name := range c.otherNames() {
		entries, _ := c.files.entriesNamed(name)
		for _, entry := range entries {
			if check := c.inspector.checkProgram(entry); check != nil {
				c.Report(aboutEntry(entry, "entry", "Entry"), *check)
			}
		}
	}
}

func (c *Checker) nameOtherServers() {
	names := c.otherNames()
	if len(names) == 0 {
		return
	}
	check := Skipped("Also registered, and not launched: " + Listed(names) + ".")
	check.Next = "Check one with `mcpdesk diagnose NAME`, or every one with --all."
	c.Report(Subject{ID: "other-servers", Title: "Other servers"}, check)
}
