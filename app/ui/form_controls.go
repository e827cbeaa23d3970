//go:build cgo

package ui

import (
	"cmp"
	"strconv"
)

func newFormControl(field formField) *formControl {
	switch {
	case field.isSwitch:
		return newSwitchControl(field)
	case field.Choices != nil:
		return newChoiceControl(field)
	case field.isGrowing:
		return newLinesControl(field)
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

// choiceList is a form's drop-down. onFocus may be nil.
type choiceList struct {
	dropDown
	onFocus func()
}

func (l *choiceList) FocusGained() {
	l.dropDown.FocusGained()
	if l.onFocus != nil {
		l.onFocus()
	}
}

func newChoiceControl(field formField) *formControl {
	list := &choiceList{}
	list.Options = field.Choices
	list.ExtendBaseWidget(list)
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

func newLinesControl(field formField) *formControl {
	entry := newLinesField(1)
	entry.PlaceHolder = field.Hint
	entry.isOneLine = !field.TakesLines()
	return &formControl{
		widget: entry,
		name:   field.Name,
		get:    func() string { return entry.Text },
		set:    entry.SetText,
	}
}
