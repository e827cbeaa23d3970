package diagnose

import (
	"context"
	"slices"

	"mcpdesk/ideconfig"
)

// BuiltIn is a server that MCP Desk itself registers, and that brings checks of its own. The zero value is none.
type BuiltIn struct {
	// Title is how a sentence calls it.
	Title string
	// Names are those that it has in editors' files.
	Names []BuiltInName
	// Recognize is asked about entries of any name.
	Recognize func(ideconfig.Entry) Ownership
	// Check runs its checks, in place of the usual ones for its entries.
	Check func(context.Context, *Checker)
}

// BuiltInName is a name in editors' files, and what tells it from the others in a heading. The usual name has no Label.
type BuiltInName struct{ Name, Label string }

// Ownership is what a built-in server makes of an entry.
type Ownership struct {
	// Owned says that the entry is the built-in server's, however outdated. Another server may have its name.
	Owned bool
	// Unchanged says that it does just what registering would write. Only such an entry is launched unasked:
	// a file can come with a cloned repository, and one variable is enough to run anything.
	Unchanged bool
	// HoldsKey says that it sends the built-in server's key.
	HoldsKey bool
	// LostProgram says that it is Owned, and names an executable that is no longer there.
	LostProgram bool
	// Current is what registering would write over an Owned entry.
	Current ideconfig.Server
}

func (b BuiltIn) hasName(name string) bool {
	return slices.ContainsFunc(b.Names, func(own BuiltInName) bool { return own.Name == name })
}

func (b BuiltIn) ownershipOf(entry ideconfig.Entry) Ownership {
	if b.Recognize == nil {
		return Ownership{}
	}
	return b.Recognize(entry)
}

func (b BuiltIn) owns(entry ideconfig.Entry) bool { return b.ownershipOf(entry).Owned }

// labelOf is how a heading calls a server.
func (b BuiltIn) labelOf(name string) string {
	for _, own := range b.Names {
		if own.Name == name {
			return own.Label
		}
	}
	return name
}

// BuiltInEntries lists the entries under those of the built-in server's names that were asked for, in the order of
// the names. hidden says that a fault which has been reported may be hiding one.
func (c *Checker) BuiltInEntries() (entries []ideconfig.Entry, hidden bool) {
	for _, own := range c.Request.BuiltIn.Names {
		if c.Request.wants(own.Name) {
			found, mayBeHidden := c.files.entriesNamed(own.Name)
			entries = append(entries, found...)
			hidden = hidden || mayBeHidden
		}
	}
	return entries, hidden
}

// checkBuiltIn runs the built-in server's checks if it was named, or is the default. Among all servers, it needs an entry.
func (c *Checker) checkBuiltIn(ctx context.Context, hasOtherServers bool) {
	request := c.Request
	entries, hidden := c.BuiltInEntries()
	if request.All && len(entries) == 0 && !hidden && !hasOtherServers {
		c.Report(Subject{ID: "registered", Title: "Registered"}, Skipped("No editor has a server that it can read."))
		return
	}
	isNamed := slices.ContainsFunc(request.Names, request.BuiltIn.hasName)
	isImplied := len(request.Names) == 0 && (!request.All || len(entries) > 0)
	if request.BuiltIn.Check != nil && (isNamed || isImplied) {
		request.BuiltIn.Check(ctx, c)
	}
}
