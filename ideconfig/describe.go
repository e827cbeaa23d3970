package ideconfig

import (
	"cmp"
	"slices"
)

// Describe says in words what a change does, a sentence's worth each, such as "GITHUB_TOKEN changes". It gives no values.
func (h Host) Describe(change *Change) []string {
	switch {
	case change.Err != nil || change.Action() == "none":
		return nil
	case change.Turns != "":
		return []string{"is switched " + string(change.Turns)}
	case change.setting != nil:
		return nil // it goes with a renaming
	case change.keysOf != "":
		return []string{"a key that MCP Desk holds changes"}
	case change.Name == "":
		return []string{"the file is repaired"}
	case change.Action() == "add":
		return []string{"is added"}
	case change.Action() == "remove":
		return []string{"is removed"}
	}
	var words []string
	if change.renamedFrom != "" {
		words = append(words, "is renamed from "+change.renamedFrom)
	}
	before := readEntry(change.File, change.Name, parseFragment(change.beforeEntry))
	after, _ := change.result()
	words = append(words, describeWrapping(before, after)...)
	if len(words) > 0 && before.Wrapper.Keys != after.Wrapper.Keys {
		return words
	}
	for _, part := range h.meaningAsWritten(before).Differences(h.meaningAsWritten(after)) {
		if part == "the arguments" {
			words = append(words, part+" change")
		} else {
			words = append(words, part+" changes")
		}
	}
	if len(words) == 0 {
		return []string{"its spelling or its options change"}
	}
	return words
}

func describeWrapping(before, after Entry) (words []string) {
	add := func(what string, happens bool) {
		if happens {
			words = append(words, what)
		}
	}
	was, now := before.Wrapper, after.Wrapper
	add("is watched", now.Records && !was.Records)
	add("is no longer watched", was.Records && !now.Records)
	add("its keys move to MCP Desk", now.Keys != "" && now.Keys != was.Keys)
	add("its keys are back in the file", was.Keys != "" && now.Keys == "")
	add("uses MCP Desk's sign-in", now.SignsIn && !was.SignsIn)
	add("no longer uses MCP Desk's sign-in", was.SignsIn && !now.SignsIn)
	tools := slices.Concat(before.HiddenTools, after.HiddenTools, before.OnlyTools, after.OnlyTools)
	slices.Sort(tools)
	for _, tool := range slices.Compact(tools) {
		add("the tool "+tool+" is hidden", before.Offers(tool) && !after.Offers(tool))
		add("the tool "+tool+" is shown", after.Offers(tool) && !before.Offers(tool))
	}
	return words
}

// IsAboutWrapping reports whether the change is only to a server's recording, its hidden tools or its held keys.
func (c *Change) IsAboutWrapping() bool { return c.wraps || c.keysOf != "" }

// ExposesKey reports whether the change writes a key into an entry whose keys MCP Desk held, and was not asked to give back.
func (c *Change) ExposesKey() bool {
	wasHeld := c.Previous != nil && c.Previous.Wrapper.Keys != "" && c.Previous.LiteralKey() == ""
	return wasHeld && !c.wraps && c.holdsKey()
}

// Server is the name of the server that the change is about. It is empty for a repair of a file as a whole.
func (c *Change) Server() string { return cmp.Or(c.Name, c.keysOf) }
