package ideconfig

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"mcpdesk/ideconfig/editors"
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
		return udiff.Unified(c.File.Path, c.File.Path, c.summary.before+"\n", c.summary.after+"\n")
	}
	return udiff.Unified(c.File.Path, c.File.Path, c.maskedText(c.beforeEntry), c.maskedText(c.afterEntry))
}

// maskedText is one side of the diff: the entry under its name, in the file's format.
func (c *Change) maskedText(entry jsonc.Verbatim) string {
	if entry == "" {
		return ""
	}
	if c.setting != nil { // it holds only names and booleans
		return jsonc.Format(c.setting[len(c.setting)-1]) + ": " + string(entry) + "\n"
	}
	masked := maskValue("", parseFragment(entry))
	switch format := c.File.Dialect().Format; {
	case format == editors.TOML:
		return tomledit.Table(masked, c.path()...)
	case format.IsYAML():
		return yamlOf(masked, format, c.File.Root(), c.Name)
	}
	return jsonc.Format(c.Name) + ": " + jsonc.Format(masked) + "\n"
}

// plainKeys are the members of an entry whose text may be shown. Any other might be a secret.
var plainKeys = slices.Concat(
	urlKeys, commandKeys, cwdKeys, storedKeys, approveKeys, allowKeys, denyKeys,
	[]string{"type", nameKey, "args", "envFile", envVarsKey, bearerKey},
)

// maskValue is the value under key, with all that might be a secret masked.
func maskValue(key string, value jsonc.Value) any {
	if value.IsObject() {
		object := jsonc.Object{}
		for name, member := range value.Members() {
			object = append(object, jsonc.Member{Name: name, Value: maskMember(key, name, member)})
		}
		return object
	}
	var decoded any
	_ = value.Decode(&decoded) // it has been parsed; at worst it shows as null
	isPlain := slices.Contains(plainKeys, key)
	switch decoded := decoded.(type) {
	case string:
		if isPlain || decoded == "" {
			return redact.Text(decoded)
		}
		return redact.Mask
	case []any:
		var list []string
		if isPlain && value.Decode(&list) == nil {
			return maskList(key, list)
		}
		return redact.Mask
	default:
		return decoded
	}
}

// maskMember masks one member of the object under parentKey. A value that only names a variable is no secret.
func maskMember(parentKey, name string, member jsonc.Value) any {
	text := textOf(member)
	v, isVariable := asWholeVariable(strings.TrimPrefix(text, "Bearer "))
	switch {
	case isVariable && v.fallback == "", parentKey == envHeadersKey, isOnlyStandIn(text):
		return text
	case slices.Contains(envKeys, parentKey), slices.Contains(headersKeys, parentKey):
		return redact.Mask
	}
	return maskValue(name, member)
}

func maskList(key string, list []string) []string {
	if key == "command" {
		return redact.Args(list)
	}
	// redact.Args expects a command as the first word.
	masked := redact.Args(append([]string{"command"}, list...))
	return masked[1:]
}

// Outline is the entry's text on one line, with its secrets masked. It serves for one that has no command or URL to show.
func (e Entry) Outline() string {
	text := jsonc.Format(maskValue("", parseFragment(e.text)))
	return strings.Join(strings.Fields(text), " ")
}
