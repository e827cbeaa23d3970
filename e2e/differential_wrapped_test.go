//go:build linux

package e2e

import (
	"fmt"
	"slices"
	"strings"
)

// heldKey has a character that some clients would fill a variable in at, if it came by way of their file.
const heldKey = "held-4f9Zq81LmN0pXw7T$"

// wrappedCases are a command and a URL in each scope, with a key wherever an entry can have one.
func (c *comparison) wrappedCases() (cases []serverCase) {
	for _, scope := range c.client.scopes {
		name := "wrapped-command-" + scope.name
		command := c.client.commandEntry(append(c.commandFor(name+"/"+scope.name), "a b", "--token", heldKey))
		command[c.client.envKey] = object{"CASE_ONE": "a b", "CASE_TOKEN": heldKey, "CASE_TWO": c.client.setVariable}
		cases = append(cases, serverCase{name: name, entries: map[string]object{scope.name: command}})

		name = "wrapped-url-" + scope.name
		remote := c.client.urlEntry(c.urlFor(name+"/"+scope.name) + "?q=plain")
		remote[c.client.headersKey] = object{"X-Case-One": "a b", "Authorization": "Bearer " + heldKey, "X-Case-Two": c.client.setVariable}
		cases = append(cases, serverCase{name: name, entries: map[string]object{scope.name: remote}})
	}
	return cases
}

// wrap gives MCP Desk each kind of work in front of the servers.
func (c *comparison) wrap(names []string) {
	c.runOn(names, "watch")
	c.runOn(names, "secrets", "move")
	for _, name := range names {
		c.runOn([]string{name}, "tools", "--hide", "delete_notes")
	}
	for _, scope := range c.client.scopes {
		if strings.Contains(c.read(scope.file), heldKey) {
			c.t.Errorf("%s still has the key:\n%s", scope.file, c.read(scope.file))
		}
	}
}

func (c *comparison) unwrap(names []string) {
	c.runOn(names, "unwatch")
	c.runOn(names, "secrets", "restore")
	for _, name := range names {
		c.runOn([]string{name}, "tools", "--show", "delete_notes")
	}
	for _, scope := range c.client.scopes {
		if strings.Contains(c.read(scope.file), c.program) {
			c.t.Errorf("%s still needs MCP Desk:\n%s", scope.file, c.read(scope.file))
		}
	}
}

func (c *comparison) runOn(names []string, command ...string) {
	c.run(slices.Concat(command, names, []string{"--yes", "--editor", c.client.editor})...)
}

// wantRecorded wants the client's session with each server in the record, under the client's own name.
func (c *comparison) wantRecorded(names []string) {
	messages, _ := c.traffic("--editor", c.client.editor)
	for _, name := range names {
		isAnswer := func(m recordedMessage) bool { return m.Server == name && m.From == "server" && m.Status == "ok" }
		if !slices.ContainsFunc(messages, isAnswer) {
			c.t.Errorf("the record has no answer of %s:\n%s", name, c.run("traffic", name, "--launches"))
		}
	}
}

// wantTheSame wants each server to have received through the wrapper what it does without one.
func (c *comparison) wantTheSame(names []string, wrapped, direct map[string][]received) {
	for _, name := range names {
		got, want := fmt.Sprint(wrapped[name]), fmt.Sprint(direct[name])
		if got != want || !strings.Contains(got, heldKey) {
			c.t.Errorf("%s received through the wrapper %s\nand without it %s", name, got, want)
		}
	}
}
