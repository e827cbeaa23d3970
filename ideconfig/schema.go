package ideconfig

import (
	"cmp"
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
		isNewerForm := dialect.Container != "" && slices.Contains(dialect.Settings, key.Name) && connection.Get(key.Name).IsObject()
		if !isNewerForm && key.Name != e.IgnoredList {
			e.demand(connection, key)
		}
	}
}

// demand notes a fault if the object has the key in another shape.
func (e *Entry) demand(object jsonc.Value, key editors.Key) {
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
	e.Fault = cmp.Or(e.Fault, fault)
}

func hasShape(value jsonc.Value, shape editors.Shape) bool {
	isArray := strings.HasPrefix(string(value.Text()), "[")
	members := slices.Collect(maps.Values(maps.Collect(value.Members())))
	number, err := strconv.ParseFloat(string(value.Text()), 64)
	switch shape {
	case editors.Address:
		address, err := url.Parse(redact.VariablePattern.ReplaceAllString(strings.TrimSpace(textOf(value)), "0"))
		return err == nil && address.Scheme != ""
	case editors.Number:
		return err == nil && number >= 0
	case editors.Integer:
		return err == nil && number >= 0 && number == float64(int64(number))
	case editors.Strings:
		return isArray && all(value.Items(), isString)
	case editors.Scalars:
		return isArray && all(value.Items(), isScalar)
	case editors.StringsByName:
		return value.IsObject() && all(members, isString)
	case editors.ScalarsByName:
		return value.IsObject() && all(members, isScalar)
	}
	return false
}

func all(values []jsonc.Value, holds func(jsonc.Value) bool) bool {
	return !slices.ContainsFunc(values, func(value jsonc.Value) bool { return !holds(value) })
}

func isString(value jsonc.Value) bool { return strings.HasPrefix(string(value.Text()), `"`) }

func isBoolean(value jsonc.Value) bool { return value.Text() == "true" || value.Text() == "false" }

func isScalar(value jsonc.Value) bool {
	return !value.IsObject() && !strings.HasPrefix(string(value.Text()), "[")
}

// HasUncheckedNumber reports whether a variable's value is no string, for an editor whose demands are not known.
func (e Entry) HasUncheckedNumber() bool {
	dialect, value := e.File.Dialect(), parseFragment(e.text)
	env := value.Get(at(connectionPath(value), envKey(dialect))...)
	return e.File.spec != nil && len(dialect.Schema.Command) == 0 && env.IsObject() && !hasShape(env, editors.StringsByName)
}

// IsInvalid reports whether the entry's editor refuses it.
func (e Entry) IsInvalid() bool { return e.Fault != nil || e.WrongDialect() != "" }

// Cost is what the editor gives up because of the entry, beyond the entry itself.
func (e Entry) Cost() editors.Loss {
	dialect := e.File.Dialect()
	if !e.IsInvalid() || e.IsPart || e.File.container != "" || dialect.Schema.SwitchAlone && e.hasSwitch() && !errors.Is(e.Fault, errMissingFile) {
		return editors.ThatAlone
	}
	return dialect.BadEntry
}

func (e Entry) hasSwitch() bool {
	return isBoolean(parseFragment(e.text).Get(e.File.Dialect().EnabledKey))
}
