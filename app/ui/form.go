//go:build cgo

package ui

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/form"
	"mcpdesk/app/internal/plaintext"
)

const notSet = "Not set"

// formField is a field, and how to show it.
type formField struct {
	form.Field
	title     string
	isSwitch  bool
	optional  bool // its choice can be taken back
	isGrowing bool // it is a linesField
}

func inputField(name, title, hint string) formField {
	return formField{Field: form.Field{Name: name, Hint: hint}, title: title}
}

func secretField(name, title, hint string) formField {
	return formField{Field: form.Field{Name: name, Hint: hint, Secret: true}, title: title}
}

func choiceField(name, title string, choices ...string) formField {
	return formField{Field: form.Field{Name: name, Choices: choices}, title: title}
}

func switchField(name, title string) formField {
	return formField{Field: form.Field{Name: name}, title: title, isSwitch: true}
}

func (f formField) withHelp(help string) formField {
	f.Help = help
	return f
}

func fieldsOf(schema form.Form) []formField {
	var fields []formField
	for _, field := range schema {
		title := field.Name
		if field.Required {
			title += " (required)"
		}
		field.Help = helpOf(field)
		field.Hint = cmp.Or(flat(field.Default), field.Hint)
		fields = append(fields, formField{Field: field, title: flat(title), optional: true, isGrowing: !field.Secret})
	}
	return fields
}

// helpOf adds a field's range and default to its description.
func helpOf(field form.Field) string {
	const longestHelp = 600
	byDefault := ""
	if field.Default != "" {
		byDefault = "Default: " + flat(field.Default)
	}
	limits := plaintext.Sentences(sentence(flat(field.Range)), byDefault)
	return strings.TrimSpace(firstRunes(field.Help, longestHelp) + "\n" + limits)
}

// formView is a control for each field. It knows which of them the user has changed.
type formView struct {
	content  *fyne.Container
	controls []*formControl
}

type formControl struct {
	widget fyne.CanvasObject
	name   string
	saved  string
	get    func() string
	set    func(string)
}

// describedRow lays a field out with its help, and a line beneath.
func describedRow(field formField, control fyne.CanvasObject) fyne.CanvasObject {
	row := settingRow(field.title, field.Help, 240, control)
	return container.New(layout.NewCustomPaddedVBoxLayout(0), row, widget.NewSeparator())
}

func settingRow(title, help string, width float32, control fyne.CanvasObject) fyne.CanvasObject {
	centred := container.NewVBox(layout.NewSpacer(), control, layout.NewSpacer())
	return columns{0, width}.row(text(strong(title), caption(help)), centred)
}

// compactRow lays a field out on one line, without its help.
func compactRow(field formField, control fyne.CanvasObject) fyne.CanvasObject {
	return padded(1, 0, columns{88, 0}.row(fieldLabel(field.title), control))
}

func newFormView(row func(formField, fyne.CanvasObject) fyne.CanvasObject, fields ...formField) *formView {
	v := &formView{content: container.New(layout.NewCustomPaddedVBoxLayout(2))}
	for _, field := range fields {
		control := newFormControl(field)
		v.controls = append(v.controls, control)
		v.content.Objects = append(v.content.Objects, row(field, control.widget))
	}
	return v
}

// showSaved leaves what is being typed alone, unless the value itself has changed.
func (v *formView) showSaved(values map[string]string) {
	for _, c := range v.controls {
		if value, given := values[c.name]; given && value != c.saved {
			c.saved = value
			c.set(value)
		}
	}
}

// fill empties each field that has no value.
func (v *formView) fill(values map[string]string) {
	for _, c := range v.controls {
		c.set(values[c.name])
	}
}

// revert drops what was typed.
func (v *formView) revert() {
	for _, c := range v.controls {
		c.set(c.saved)
	}
}

func (v *formView) values() map[string]string {
	values := map[string]string{}
	for _, c := range v.controls {
		values[c.name] = c.get()
	}
	return values
}

// changes leaves untouched fields out. One that was emptied is an empty text.
func (v *formView) changes() map[string]string {
	changed := map[string]string{}
	for _, c := range v.controls {
		if value := c.get(); value != c.saved {
			changed[c.name] = cmp.Or(value, `""`)
		}
	}
	return changed
}

func (v *formView) focus(on fyne.Canvas) { on.Focus(v.controls[0].widget.(fyne.Focusable)) }
