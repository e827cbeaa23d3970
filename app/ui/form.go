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
		fields = append(fields, formField{Field: field, title: title, optional: true})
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

func newFormControl(field formField) *formControl {
	switch {
	case field.isSwitch:
		return newSwitchControl(field)
	case field.Choices != nil:
		return newChoiceControl(field)
	default:
		return newTextControl(field)
	}
}

func newSwitchControl(field formField) *formControl {
	check, _ := newOnOff(func(bool) {})
	return &formControl{
		widget: check,
		name:   field.Name,
		saved:  "false",
		get:    func() string { return strconv.FormatBool(check.Checked) },
		set:    func(value string) { check.SetChecked(value == "true") },
	}
}

func newChoiceControl(field formField) *formControl {
	list := newDropDown(field.Choices)
	list.PlaceHolder = notSet
	if field.optional {
		list.Options = append([]string{notSet}, field.Choices...)
	}
	return &formControl{
		widget: list,
		name:   field.Name,
		get: func() string {
			if list.Selected == notSet {
				return ""
			}
			return list.Selected
		},
		set: func(value string) { list.SetSelected(cmp.Or(value, notSet)) },
	}
}

func newTextControl(field formField) *formControl {
	entry := newField()
	entry.PlaceHolder = field.Hint
	entry.Password = field.Secret
	return &formControl{
		widget: entry,
		name:   field.Name,
		get:    func() string { return entry.Text },
		set:    entry.SetText,
	}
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
