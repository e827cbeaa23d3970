//go:build cgo

package ui

import (
	"cmp"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"mcpdesk/app/form"
)

const notSet = "Not set"

// formField is a field, and how to show it.
type formField struct {
	form.Field
	title    string
	isSwitch bool
	optional bool // its choice can be taken back
}

func fieldsOf(tool form.Form) (fields []formField) {
	for _, field := range tool {
		fields = append(fields, formField{Field: field, title: field.Name + map[bool]string{true: " (required)"}[field.Required], optional: true})
	}
	return fields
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

// The ways to lay a field out.
func describedRow(field formField, control fyne.CanvasObject) fyne.CanvasObject {
	return container.New(layout.NewCustomPaddedVBoxLayout(0), settingRow(field.title, field.Help, 240, control), widget.NewSeparator())
}

func settingRow(title, help string, width float32, control fyne.CanvasObject) fyne.CanvasObject {
	return columns{0, width}.row(text(strong(title), caption(help)), container.NewVBox(layout.NewSpacer(), control, layout.NewSpacer()))
}

func compactRow(field formField, control fyne.CanvasObject) fyne.CanvasObject {
	return padded(1, 0, columns{88, 0}.row(oneLine(plain(field.title)), control))
}

func newFormView(row func(formField, fyne.CanvasObject) fyne.CanvasObject, fields ...formField) *formView {
	v := &formView{content: container.New(layout.NewCustomPaddedVBoxLayout(2))}
	for _, field := range fields {
		control := newFormControl(field)
		v.controls, v.content.Objects = append(v.controls, control), append(v.content.Objects, row(field, control.widget))
	}
	return v
}

func newFormControl(field formField) *formControl {
	c := &formControl{name: field.Name}
	switch {
	case field.isSwitch:
		check, _ := newOnOff(func(bool) {})
		c.widget, c.saved, c.get, c.set = check, "false", func() string { return strconv.FormatBool(check.Checked) }, func(value string) { check.SetChecked(value == "true") }
	case field.Choices != nil:
		list := widget.NewSelect(field.Choices, nil)
		if list.PlaceHolder = notSet; field.optional {
			list.Options = append([]string{notSet}, field.Choices...)
		}
		c.widget, c.set = list, func(value string) { list.SetSelected(cmp.Or(value, notSet)) }
		c.get = func() string { return map[bool]string{true: list.Selected}[list.Selected != notSet] }
	default:
		entry := newField()
		entry.PlaceHolder, entry.Password = field.Hint, field.Secret
		c.widget, c.get, c.set = entry, func() string { return entry.Text }, entry.SetText
	}
	return c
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

// leading keeps buttons at their own size, at the start of a line.
func leading(controls ...fyne.CanvasObject) *fyne.Container {
	return padded(gap/3, gap/2, container.NewHBox(controls...))
}
