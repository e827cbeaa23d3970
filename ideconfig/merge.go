package ideconfig

import (
	"maps"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// merge makes one entry of an editor's entries of one name, key by key. It takes the place of the last that has a command or URL.
func merge(entries []*Entry) {
	var parts []*Entry
	var merged jsonc.Verbatim
	for _, entry := range entries {
		if contribution := entry.contribution(); contribution != "" {
			parts = append(parts, entry)
			merged = jsonc.Verbatim(jsonc.Format(mergeValues(parseFragment(merged), parseFragment(contribution))))
		}
	}
	if len(parts) == 0 || len(entries) == 1 {
		return
	}
	holder := parts[len(parts)-1]
	for _, part := range parts {
		if part.HasTarget() && !part.isRefusedAlone() {
			holder = part
		}
	}
	whole := *holder
	if len(parts) > 1 && !holder.isRefusedAlone() {
		whole = readEntry(holder.File, holder.Name, parseFragment(merged))
		whole.Repeated = holder.Repeated
		if holder.File.Dialect().Schema.EachFile {
			whole.ignored = holder.ignored // which the merged text no longer shows
		}
		for _, part := range parts {
			whole.Parts = append(whole.Parts, *part)
		}
	}
	for _, entry := range entries {
		hasOwnFault := entry.isRefusedAlone() && (entry.HasTarget() || entry.Cost() != editors.ThatAlone)
		switch {
		case entry == holder:
		case slices.Contains(parts, entry) && !hasOwnFault:
			entry.IsPart = true
		default:
			entry.Replacement = holder
		}
	}
	*holder = whole
}

// isRefusedAlone reports whether the editor checks the entry before any merge, and finds it invalid.
func (e Entry) isRefusedAlone() bool { return e.File.Dialect().Schema.EachFile && e.IsInvalid() }

// contribution is what the editor takes from an entry into the merge. It is empty if that is nothing.
func (e Entry) contribution() jsonc.Verbatim {
	dialect, value := e.File.Dialect(), parseFragment(e.text)
	switch {
	case e.OffBy != "":
		return ""
	case !dialect.Schema.EachFile:
		return e.text
	case e.IsInvalid() && !e.hasSwitch():
		return ""
	}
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

// mergeValues merges objects member by member. Of anything else, an array too, the upper one stays.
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
		if slices.Sort(leak.Headers); len(leak.Headers) > 0 {
			return leak
		}
	}
	return nil
}

// hasOwnHeader reports whether a part that names the merged entry's URL has that header itself.
func (e Entry) hasOwnHeader(name string) bool {
	return slices.ContainsFunc(e.Parts, func(part Entry) bool {
		return part.URL == e.URL && slices.Contains(slices.Collect(maps.Keys(part.withNamedAsVariables().Headers)), name)
	})
}
