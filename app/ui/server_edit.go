//go:build cgo

package ui

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/servers/grid"
	"mcpdesk/runtime/redact"
)

// serverEditor changes a server in every editor at once.
type serverEditor struct {
	*shell
	grid    grid.Service
	servers servers.Service
	edits   *editRunner
}

// open shows the form. If fault is a finding's text, the focus goes to the variable that it names.
func (e *serverEditor) open(name, fault string) {
	shown := e.snapshot.Grid
	row, _ := rowNamed(shown, name) // without it there are no details
	e.jobs.run("Reading the server", func(context.Context) (func(), error) {
		details := e.grid.Details(shown, row)
		if len(details) == 0 {
			return nil, fmt.Errorf("%w named %q", servers.ErrNotRegistered, name)
		}
		return func() { e.ask(newEditFields(name, details), fault) }, nil
	})
}

func (e *serverEditor) ask(fields *editFields, fault string) {
	form := &formDialog{dialogs: e.dialogs, title: "Edit " + shortTitle(fields.oldName), body: fields.content(), first: fields.fieldFor(fault)}
	submit := func(run func(proposal)) func() {
		return func() {
			wanted, err := fields.alteration()
			if err != nil {
				form.open(sentence(err.Error()))
				return
			}
			plan := func(ctx context.Context) (*edits.Edit, error) { return e.servers.PlanAlter(ctx, wanted) }
			run(proposal{title: form.title, verb: "Save", doing: "Saving", plan: plan, form: form})
		}
	}
	form.choices = []choice{{"Preview", submit(e.edits.preview)}, {"Save", submit(e.edits.apply)}}
	form.open("")
}

var errNothingChanged = errors.New("nothing has been changed yet")

// editFields is the form. Only what the user changes in it is written, so entries may go on differing in the rest.
type editFields struct {
	oldName, oldTarget, oldArguments string
	isURL                            bool

	name, target       *textField
	arguments, extras  *textArea
	variables, headers []*valueField
	editors            *editorChoice
}

func newEditFields(name string, details []grid.Detail) *editFields {
	commonest := details[max(0, slices.IndexFunc(details, func(entry grid.Detail) bool { return !entry.Differs }))]
	f := &editFields{oldName: name, oldTarget: commonest.Target, isURL: commonest.IsURL}
	if !f.isURL {
		f.oldTarget, f.oldArguments, _ = strings.Cut(servers.WordsAsLines(commonest.Target), "\n")
	}
	f.name = newFilledField(name)
	f.target = newFilledField(f.oldTarget)
	f.arguments = newTextArea()
	f.arguments.PlaceHolder = "One on each line"
	f.arguments.SetText(f.oldArguments)
	f.extras = newTextArea()
	f.extras.PlaceHolder = "NAME=value, one on each line"
	if f.isURL {
		f.extras.PlaceHolder = "Header: value, one on each line"
	}
	f.extras.SetMinRowsVisible(2)

	var editors []grid.Column
	var variables, headers []servers.ShownValue
	for _, entry := range details {
		editors = append(editors, grid.Column{ID: entry.Editor, Name: entry.EditorName})
		variables = append(variables, entry.Env...)
		headers = append(headers, entry.Headers...)
	}
	f.editors = newEditorChoice(slices.Compact(editors))
	f.variables = valueFields(variables)
	f.headers = valueFields(headers)
	return f
}

func (f *editFields) content() fyne.CanvasObject {
	body := container.NewVBox(labelled("Name", f.name))
	valuesTitle := "Variables"
	if f.isURL {
		valuesTitle = "Headers"
		body.Add(labelled("URL", f.target))
	} else {
		body.Add(labelled("Command", f.target))
		body.Add(labelled("Arguments", f.arguments))
	}
	values := container.NewVBox()
	for _, value := range slices.Concat(f.variables, f.headers) {
		values.Add(columns{190, 0, 100}.row(fieldLabel(flat(value.name)), value.field, value.remove))
	}
	if len(values.Objects) > 0 {
		body.Add(labelled(valuesTitle, values))
	}
	body.Add(labelled("Add more", f.extras))
	body.Add(labelled("Editors", f.editors.content))
	body.Add(text(caption("Only what you change is written. One undo takes it back in every editor.")))
	return body
}

// fieldFor is where to mend a fault: the value that it names, or else the place for a new one.
func (f *editFields) fieldFor(fault string) fyne.Focusable {
	if fault == "" {
		return f.target
	}
	for _, value := range slices.Concat(f.variables, f.headers) {
		if strings.Contains(fault, value.name) {
			value.field.Entry.TypedShortcut(&fyne.ShortcutSelectAll{}) // so that typing replaces it
			return value.field
		}
	}
	return f.extras
}

func (f *editFields) alteration() (servers.Alteration, error) {
	wanted := servers.Alteration{Name: f.oldName, Spec: servers.SpecOf("", f.extras.Text)}
	wanted.Editors = f.editors.ids()
	if len(wanted.Editors) == 0 {
		return wanted, errNoEditorTicked
	}
	if f.name.Text != f.oldName {
		wanted.Rename = f.name.Text
	}
	switch {
	case f.target.Text == f.oldTarget && f.arguments.Text == f.oldArguments:
	case strings.TrimSpace(f.target.Text) == "":
		return wanted, errors.New("the server needs a command or a URL")
	case f.isURL:
		wanted.Spec.URL = f.target.Text
	default:
		wanted.Spec.Command = servers.WordsOfLines(f.target.Text + "\n" + f.arguments.Text)
	}
	variables, unsetVariables := changedValues(f.variables, "=")
	headers, unsetHeaders := changedValues(f.headers, ":")
	wanted.Spec.Env = append(wanted.Spec.Env, variables...)
	wanted.Spec.Headers = append(wanted.Spec.Headers, headers...)
	wanted.UnsetEnv = unsetVariables
	wanted.UnsetHeaders = unsetHeaders
	if wanted.Spec.IsZero() && wanted.Rename == "" && len(unsetVariables)+len(unsetHeaders) == 0 {
		return wanted, errNothingChanged
	}
	return wanted, nil
}

// valueField is a variable or a header. A secret, or a value that differs between editors, starts empty.
type valueField struct {
	name, old string
	field     *textField
	remove    *tickBox
}

// valueFields makes one for each name.
func valueFields(values []servers.ShownValue) (fields []*valueField) {
	texts := map[string][]string{}
	for _, value := range values {
		texts[value.Name] = append(texts[value.Name], value.Text)
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		value := &valueField{name: name, field: newField(), remove: newTickBox("Remove", false)}
		switch distinct := slices.Compact(texts[name]); {
		case slices.Contains(distinct, redact.Mask):
			value.field.Password = true
			value.field.PlaceHolder = "Hidden. Type to replace it"
		case len(distinct) > 1:
			value.field.PlaceHolder = "Differs. Type to replace it"
		default:
			value.old = distinct[0]
			value.field.SetText(value.old)
			value.field.OnChanged = func(typed string) { // a key may take the place of a README's example
				value.field.Password = redact.HoldsKey(name, typed)
				value.field.Refresh()
			}
		}
		fields = append(fields, value)
	}
	return fields
}

// changedValues gives the new values, each after its name and the separator, and the names to remove.
func changedValues(values []*valueField, separator string) (set, unset []string) {
	for _, value := range values {
		if value.remove.Checked {
			unset = append(unset, value.name)
		} else if value.field.Text != value.old {
			set = append(set, value.name+separator+value.field.Text)
		}
	}
	return set, unset
}
