package ideconfig

import (
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// merge makes one entry of an editor's entries of one name, key by key. The overriding ones come later.
// The merged entry takes the place of the main part, and the others are marked as its parts or as replaced by it.
func merge(entries []*Entry) {
	if len(entries) == 1 {
		return
	}
	parts := slices.DeleteFunc(slices.Clone(entries), func(entry *Entry) bool { return entry.contribution() == "" })
	if len(parts) == 0 {
		return
	}
	main := mainPart(parts)
	whole := *main
	if len(parts) > 1 && !main.isRefusedAlone() {
		whole = mergedEntry(main, parts)
	}
	for _, entry := range entries {
		if entry == main {
			continue
		}
		hasOwnFault := entry.isRefusedAlone() && (entry.HasTarget() || entry.breaksOthers())
		if slices.Contains(parts, entry) && !hasOwnFault {
			entry.IsPart = true
		} else {
			entry.Replacement = main
		}
	}
	*main = whole
}

// mainPart is the last valid part that has a command or a URL, or else the last of all.
func mainPart(parts []*Entry) *Entry {
	for _, part := range slices.Backward(parts) {
		if part.HasTarget() && !part.isRefusedAlone() {
			return part
		}
	}
	return parts[len(parts)-1]
}

// mergedEntry reads the merged text of the parts as if it stood in the main part's file.
func mergedEntry(main *Entry, parts []*Entry) Entry {
	var merged jsonc.Value
	for _, part := range parts {
		text := jsonc.Format(mergeValues(merged, parseFragment(part.contribution())))
		merged = parseFragment(jsonc.Verbatim(text))
	}
	whole := readEntry(main.File, main.Name, merged)
	whole.Repeated = main.Repeated
	if main.File.Dialect().Schema.EachFile {
		whole.ignored = main.ignored // the merged text no longer has those keys
	}
	for _, part := range parts {
		whole.Parts = append(whole.Parts, *part)
	}
	return whole
}

// isRefusedAlone reports whether the editor checks the entry before any merge, and finds it invalid.
func (e Entry) isRefusedAlone() bool { return e.File.Dialect().Schema.EachFile && e.IsInvalid() }

// contribution is what the editor takes from an entry into the merge. It is empty if that is nothing.
func (e Entry) contribution() jsonc.Verbatim {
	dialect := e.File.Dialect()
	switch {
	case e.OffBy != "":
		return ""
	case !dialect.Schema.EachFile:
		return e.text
	case e.IsInvalid() && !e.hasSwitch():
		return ""
	}
	value := parseFragment(e.text)
	var kept jsonc.Object
	if e.hasSwitch() || isBoolean(value.Get("disabled")) || e.File.container != "" {
		kept = append(kept, jsonc.Member{Name: dialect.EnabledKey, Value: !e.Disabled})
	}
	keys := []string{"type", "timeout", dialect.URLKey, headersKey(dialect)}
	if e.Command != "" {
		keys = []string{"type", "timeout", "command", "cwd", envKey(dialect)}
	}
	for key, member := range value.Members() {
		if slices.Contains(keys, key) && e.HasTarget() && !e.IsInvalid() {
			kept = append(kept, jsonc.Member{Name: key, Value: member.Text()})
		}
	}
	return jsonc.Verbatim(jsonc.Format(kept))
}

// mergeValues merges objects member by member. For any other value, an array too, the upper one wins.
func mergeValues(lower, upper jsonc.Value) any {
	if !upper.Exists() {
		return lower.Text()
	}
	if !lower.IsObject() || !upper.IsObject() {
		return upper.Text()
	}
	merged := jsonc.Object{}
	for name, value := range lower.Members() {
		merged = append(merged, jsonc.Member{Name: name, Value: mergeValues(value, upper.Get(name))})
	}
	for name, value := range upper.Members() {
		if !lower.Get(name).Exists() {
			merged = append(merged, jsonc.Member{Name: name, Value: value.Text()})
		}
	}
	return merged
}

// Leak is headers that were written for one URL, and that a merge sends to another.
type Leak struct {
	From    Entry
	Headers []string
}

// Leak is nil unless the entry is merged, and sends headers that one of its Parts has for another URL.
func (e Entry) Leak() *Leak {
	sent := e.withNamedAsVariables().Headers
	for _, part := range e.Parts {
		if e.URL == "" || part.URL == "" || strings.TrimSpace(part.URL) == strings.TrimSpace(e.URL) {
			continue
		}
		leak := &Leak{From: part}
		for name, value := range part.withoutIgnored().withNamedAsVariables().Headers {
			if sent[name] == value && !e.hasOwnHeader(name) {
				leak.Headers = append(leak.Headers, name)
			}
		}
		if len(leak.Headers) > 0 {
			slices.Sort(leak.Headers)
			return leak
		}
	}
	return nil
}

// hasOwnHeader reports whether a part that names the merged entry's URL has that header itself.
func (e Entry) hasOwnHeader(name string) bool {
	return slices.ContainsFunc(e.Parts, func(part Entry) bool {
		_, hasHeader := part.withNamedAsVariables().Headers[name]
		return part.URL == e.URL && hasHeader
	})
}
