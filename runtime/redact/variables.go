package redact

import (
	"regexp"
	"strings"
)

var (
	// VariablePattern is a mention of a variable, in any editor's syntax. The mention itself is no secret.
	VariablePattern     = regexp.MustCompile(`\$\{\{\s*\w+\.[^{}\s]+\s*\}\}|\$\{[^{}]+\}|\{(?:env|file):[^{}]+\}|\$[A-Za-z_]\w*`)
	variableWithDefault = regexp.MustCompile(`\$\{([A-Za-z_]\w*):-([^{}]*)\}`)
)

// withoutVariables is the literal text of a value. A variable's default counts as such.
func withoutVariables(value string) string {
	return VariablePattern.ReplaceAllStringFunc(value, func(mention string) string {
		hasBraces := strings.HasSuffix(mention, "}")
		if !hasBraces && (mention != value || mention != strings.ToUpper(mention)) {
			return mention // it may be a password with a $ in it
		}
		if found := variableWithDefault.FindStringSubmatch(mention); found != nil {
			return found[2]
		}
		return ""
	})
}

// withoutHarmlessDefaults turns ${TOKEN:-} into ${TOKEN}, since the first looks like a name and its value.
func withoutHarmlessDefaults(text string) string {
	return variableWithDefault.ReplaceAllStringFunc(text, func(mention string) string {
		found := variableWithDefault.FindStringSubmatch(mention)
		if isLiteralKey(found[2]) {
			return mention
		}
		return "${" + found[1] + "}"
	})
}

// IsOnlyVariables reports whether a value has no literal text, apart from a scheme such as "Bearer".
func IsOnlyVariables(value string) bool { return withoutVariables(WithoutScheme(value)) == "" }

// WithoutScheme takes "Bearer " or the like off a header's value.
func WithoutScheme(value string) string { return value[strings.LastIndexByte(value, ' ')+1:] }
