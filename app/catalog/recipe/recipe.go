// Package recipe is a server that still needs some values from its user, wherever it comes from.
package recipe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Need is a value that a recipe takes.
type Need struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Required    bool     `json:"required"`
	Secret      bool     `json:"secret"`
	Default     string   `json:"default,omitempty"`
	Choices     []string `json:"choices,omitempty"`
}

// NeedOf asks for what a pasted entry leaves blank. A variable may stay as it is, but an example may not.
func NeedOf(blank ideconfig.Blank) Need {
	return Need{Name: blank.Name, Description: blank.Describe(), Required: !blank.IsVariable, Secret: blank.Secret}
}

// MustBeGiven reports whether no entry can be made without the user's own value.
func (n Need) MustBeGiven() bool { return n.Required && n.Default == "" }

// Recipe makes an entry with no name. It asks the Form for each value that it needs.
type Recipe func(*Form) (ideconfig.Entry, error)

// Form gives a recipe the user's values, and notes what it has asked for.
type Form struct {
	// Values are by the names of the needs, in any letter case.
	Values map[string]string
	// Secret, if set, gives what is to stand in place of a secret. value may be empty.
	Secret func(need Need, value string) string

	Needs []Need
	// Missing are those of the Needs that are required, and have no value. Fault is about a value that is not allowed.
	Missing []Need
	Fault   error
}

// Needs lists what a recipe takes. The error says why it can make no entry, whatever the values.
func (r Recipe) Needs() ([]Need, error) {
	form := &Form{}
	_, err := r(form)
	return form.Needs, err
}

// Ask gives the value of a need, or its default. It is empty for an optional one that has neither.
func (f *Form) Ask(need Need) string {
	need.Secret = need.Secret || redact.IsSecretName(need.Name)
	if redact.IsPlaceholder(need.Default) || redact.VariablePattern.MatchString(need.Default) {
		need.Default = ""
	}
	isNew := !slices.ContainsFunc(f.Needs, func(known Need) bool { return known.Name == need.Name })
	if isNew {
		f.Needs = append(f.Needs, need)
	}
	given := f.Given(need.Name)
	if given != "" && len(need.Choices) > 0 && !slices.Contains(need.Choices, given) {
		f.Fault = fmt.Errorf("%s must be one of %s", need.Name, strings.Join(need.Choices, ", "))
	}
	value := cmp.Or(given, need.Default)
	if need.Secret && f.Secret != nil && (given != "" || need.Required && value == "") {
		value = f.Secret(need, given)
	}
	if value != "" || !need.Required {
		return value
	}
	if isNew {
		f.Missing = append(f.Missing, need)
	}
	return "<" + need.Name + ">"
}

// Given is the user's own value for a need, or is empty.
func (f *Form) Given(name string) string {
	if value, isGiven := f.Values[name]; isGiven {
		return strings.TrimSpace(value)
	}
	for other, value := range f.Values {
		if strings.EqualFold(other, name) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Unused names the values that nothing has asked for, sorted.
func (f *Form) Unused() (names []string) {
	for name := range f.Values {
		if !slices.ContainsFunc(f.Needs, func(need Need) bool { return strings.EqualFold(need.Name, name) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Describe is the need in a line, such as "REGION: Where the data is kept (one of eu, us)".
func (n Need) Describe() string {
	text := strings.TrimSuffix(fmt.Sprintf("%s: %.300s", n.Name, strings.Join(strings.Fields(n.Description), " ")), ": ")
	if len(n.Choices) > 0 {
		text += fmt.Sprintf(" (one of %.200s)", strings.Join(n.Choices, ", "))
	}
	return text
}
