//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/catalog/recipe"
)

// needField asks for one value that a new server takes.
type needField struct {
	recipe.Need
	control interface {
		fyne.CanvasObject
		fyne.Focusable
	}
	value func() string
}

func newNeedField(need recipe.Need) needField {
	if len(need.Choices) > 0 {
		list := newDropDown(need.Choices)
		list.PlaceHolder = "Choose one"
		list.Selected = need.Default
		if !need.Required && need.Default == "" {
			list.Options = slices.Concat([]string{""}, need.Choices) // so that a choice can be taken back
		}
		return needField{Need: need, control: list, value: func() string { return list.Selected }}
	}
	field := newField()
	field.Password = need.Secret
	if !need.Secret {
		field.PlaceHolder = flat(need.Default)
	}
	return needField{Need: need, control: field, value: func() string { return strings.TrimSpace(field.Text) }}
}

func (f needField) view() fyne.CanvasObject {
	beside := tight(f.control)
	if f.Description != "" {
		beside.Add(padded(-gap/4, 0, text(caption(sentence(flat(f.Description))))))
	}
	return columns{230, 0}.row(text(plain(flat(f.Name))), beside)
}

type needFields []needField

func newNeedFields(needs []recipe.Need) (fields needFields) {
	for _, need := range needs {
		fields = append(fields, newNeedField(need))
	}
	return fields
}

func (all needFields) view() fyne.CanvasObject {
	return container.NewVBox(capped(all, needField.view)...)
}

// values has those that were given, by their names.
func (all needFields) values() map[string]string {
	values := map[string]string{}
	for _, field := range all {
		if value := field.value(); value != "" {
			values[field.Name] = value
		}
	}
	return values
}

func (all needFields) unanswered() (needs []recipe.Need) {
	for _, field := range all {
		if field.value() == "" {
			needs = append(needs, field.Need)
		}
	}
	return needs
}

// askForMissing is a form's problem. It is empty if the server can do without all of the unanswered needs.
func askForMissing(unanswered []recipe.Need) string {
	var names []string
	for _, need := range unanswered {
		if need.MustBeGiven() {
			names = append(names, need.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "Give a value for " + flat(strings.Join(names, ", ")) + "."
}
