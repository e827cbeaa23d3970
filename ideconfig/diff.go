package ideconfig

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"mcpdesk/ideconfig/internal/tomledit"
	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/runtime/redact"
)

// Diff shows the change as a unified diff of the entry alone, with its secrets masked.
// The lines around an entry are left out, because they may hold another server's secrets.
func (c *Change) Diff() string {
	if c.Err != nil {
		return ""
	}
	if c.Name == "" && c.Action() != "none" {
		return udiff.Unified(c.File.Path, c.File.Path, c.summary[0]+"\n", c.summary[1]+"\n")
	}
	show := func(entry jsonc.Verbatim) string {
		if entry == "" {
			return ""
		}
		if c.File.Dialect().TOML {
			return tomledit.Table(maskValue("", parseFragment(entry)), c.path()...)
		}
		return jsonc.Format(c.Name) + ": " + jsonc.Format(maskValue("", parseFragment(entry))) + "\n"
	}
	return udiff.Unified(c.File.Path, c.File.Path, show(c.beforeEntry), show(c.afterEntry))
}

// plainKeys are the members of an entry whose text may be shown. Any other might be a secret.
var plainKeys = append([]string{"type", "command", "args", "cwd", "envFile", "alwaysAllow", "autoApprove", envVarsKey, bearerKey}, urlKeys...)

func maskValue(key string, value jsonc.Value) any {
	if value.IsObject() {
		object := jsonc.Object{}
		for name, member := range value.Members() {
			shown := any(redact.Mask)
			text := textOf(member)
			v, isVariable := asWholeVariable(strings.TrimPrefix(text, "Bearer "))
			if isVariable && v.fallback == "" || key == envHeadersKey {
				shown = text
			} else if !slices.Contains(envKeys, key) && !slices.Contains(headersKeys, key) {
				shown = maskValue(name, member)
			}
			object = append(object, jsonc.Member{Name: name, Value: shown})
		}
		return object
	}
	var decoded any
	_ = value.Decode(&decoded) // it has been parsed; at worst it shows as null
	var list []string
	switch decoded := decoded.(type) {
	case string:
		if slices.Contains(plainKeys, key) {
			return redact.Text(decoded)
		}
	case []any:
		if slices.Contains(plainKeys, key) && value.Decode(&list) == nil {
			return maskList(key, list)
		}
	default:
		return decoded
	}
	return redact.Mask
}

func maskList(key string, list []string) []string {
	if key == "command" {
		return redact.Args(list)
	}
	return redact.Args(append([]string{"command"}, list...))[1:]
}

// Outline is the entry's text on one line, with its secrets masked. It serves for one that has no command or URL to show.
func (e Entry) Outline() string {
	return strings.Join(strings.Fields(jsonc.Format(maskValue("", parseFragment(e.text)))), " ")
}
