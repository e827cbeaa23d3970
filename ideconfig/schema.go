package ideconfig

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
	"mcpdesk/runtime/redact"
)

// ErrNeedsQuotes is in an entry's Fault when the editor wants a string, and has a number or a boolean.
var ErrNeedsQuotes = errors.New("put the value in quotes")

var shapeNames = map[editors.Shape]string{
	editors.Address:       "a whole URL, with no variable in place of its start",
	editors.Number:        "a number that is not negative",
	editors.Integer:       "a whole number that is not negative",
	editors.Strings:       "an array of strings",
	editors.Scalars:       "an array of strings",
	editors.StringsByName: "an object of names and strings",
	editors.ScalarsByName: "an object of names and values",
}

func (e *Entry) checkSchema(connection jsonc.Value) {
	dialect := e.File.Dialect()
	keys := dialect.Schema.Any
	switch {
	case e.Command != "":
		keys = slices.Concat(keys, dialect.Schema.Command)
	case e.URL != "":
		keys = slices.Concat(keys, dialect.Schema.URL)
	}
	for _, key := range keys {
		// An editor with a container also takes an object for a setting, such as "timeout".
		isNewerForm := dialect.Container != "" && slices.Contains(dialect.Settings, key.Name) && connection.Get(key.Name).IsObject()
		if !isNewerForm && key.Name != e.IgnoredList {
			e.checkShape(connection, key)
		}
	}
}

// checkShape notes a fault if the object has the key in another shape.
func (e *Entry) checkShape(object jsonc.Value, key editors.Key) {
	value := object.Get(key.Name)
	if !value.Exists() || hasShape(value, key.Shape) {
		return
	}
	var fault error
	switch {
	case key.Shape == editors.Absent && e.Command != "":
		fault = fmt.Errorf("%q is not allowed beside a command", key.Name)
	case key.Shape == editors.Absent:
		fault = fmt.Errorf("%q is not allowed beside a URL", key.Name)
	case key.Shape == editors.Strings && hasShape(value, editors.Scalars),
		key.Shape == editors.StringsByName && hasShape(value, editors.ScalarsByName):
		fault = fmt.Errorf("%q has a number or a boolean where the editor wants a string: %w", key.Name, ErrNeedsQuotes)
	default:
		fault = fmt.Errorf("%q must be %s", key.Name, shapeNames[key.Shape])
	}
	e.noteFault(fault)
}

func hasShape(value jsonc.Value, shape editors.Shape) bool {
	switch shape {
	case editors.Address:
		return isAddress(textOf(value))
	case editors.Number, editors.Integer:
		number, err := strconv.ParseFloat(string(value.Text()), 64)
		if err != nil || number < 0 {
			return false
		}
		return shape == editors.Number || number == float64(int64(number))
	case editors.Strings:
		return isArrayOf(value, isString)
	case editors.Scalars:
		return isArrayOf(value, isScalar)
	case editors.StringsByName:
		return isObjectOf(value, isString)
	case editors.ScalarsByName:
		return isObjectOf(value, isScalar)
	}
	return false
}

// isAddress reports whether text is a URL with a scheme. A digit stands in for each variable, as it fits a host and a port.
func isAddress(text string) bool {
	address, err := url.Parse(redact.VariablePattern.ReplaceAllString(strings.TrimSpace(text), "0"))
	return err == nil && address.Scheme != ""
}

func isArrayOf(value jsonc.Value, fits func(jsonc.Value) bool) bool {
	for _, item := range value.Items() {
		if !fits(item) {
			return false
		}
	}
	return value.IsArray()
}

func isObjectOf(value jsonc.Value, fits func(jsonc.Value) bool) bool {
	lastByName := maps.Collect(value.Members()) // of a repeated name, only the last value counts
	for _, member := range lastByName {
		if !fits(member) {
			return false
		}
	}
	return value.IsObject()
}

func isString(value jsonc.Value) bool { return strings.HasPrefix(string(value.Text()), `"`) }

func isBoolean(value jsonc.Value) bool { return value.Text() == "true" || value.Text() == "false" }

func isScalar(value jsonc.Value) bool { return !value.IsObject() && !value.IsArray() }

// HasUncheckedNumber reports whether a variable's value is no string, for an editor whose demands are not known.
func (e Entry) HasUncheckedNumber() bool {
	dialect, value := e.File.Dialect(), parseFragment(e.text)
	env := value.Get(subPath(connectionPath(value), envKey(dialect))...)
	return e.File.spec != nil && len(dialect.Schema.Command) == 0 && env.IsObject() && !hasShape(env, editors.StringsByName)
}

// IsInvalid reports whether the entry's editor refuses it.
func (e Entry) IsInvalid() bool { return e.Fault != nil || e.WrongDialect() != "" }

// Cost is what the editor gives up because of the entry, beyond the entry itself.
func (e Entry) Cost() editors.Loss {
	dialect := e.File.Dialect()
	if !e.IsInvalid() || e.IsPart || e.File.container != "" {
		return editors.ThatAlone
	}
	// A missing {file:…} stops the editor before it looks at any switch.
	if dialect.Schema.SwitchAlone && e.hasSwitch() && !errors.Is(e.Fault, errMissingFile) {
		return editors.ThatAlone
	}
	return dialect.BadEntry
}

// breaksOthers reports whether the entry keeps the editor from loading other servers.
func (e Entry) breaksOthers() bool { return e.Cost() != editors.ThatAlone }

func (e Entry) hasSwitch() bool {
	return isBoolean(parseFragment(e.text).Get(e.File.Dialect().EnabledKey))
}
