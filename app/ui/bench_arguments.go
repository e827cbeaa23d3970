//go:build cgo

package ui

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/workbench"
)

// request checks fields against the schema, but not JSON, so that an author can see how the server takes bad arguments.
func (f *itemForm) request() (workbench.Request, error) {
	arguments := []byte(f.json.Text)
	if !f.asJSON.Checked {
		values := f.fields.values()
		if missing := f.schema.Missing(values); missing != nil {
			return workbench.Request{}, fmt.Errorf("fill in %s, or tick As JSON to run it without", strings.Join(missing, ", "))
		}
		var err error
		if arguments, err = f.schema.Arguments(values); err != nil {
			return workbench.Request{}, err
		}
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, arguments); err != nil {
		return workbench.Request{}, fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	if !bytes.HasPrefix(compact.Bytes(), []byte("{")) {
		return workbench.Request{}, errors.New(`the arguments must be a JSON object, such as {"name": "value"}`)
	}
	return workbench.Request{Item: f.item, Arguments: compact.Bytes()}, nil
}

// uri is that of the resource, or of the template as it is filled in.
func (f *itemForm) uri() (string, error) {
	if f.item.Kind != workbench.KindTemplate {
		return f.item.Name, nil
	}
	request, err := f.request()
	if err != nil {
		return "", err
	}
	return request.URI()
}

func (f *itemForm) toggleSubscription(subscribe func(uri string)) {
	uri, err := f.uri()
	switch {
	case err != nil:
		f.showProblem(err.Error())
	case slices.Contains(f.connection.View().Subscriptions, uri):
		f.connection.Unsubscribe(uri)
	default:
		subscribe(uri)
	}
}

// switchView stays with the present view if the other would lose something.
func (f *itemForm) switchView(toJSON bool) {
	carryOver := f.copyJSONToFields
	if toJSON {
		carryOver = f.copyFieldsToJSON
	}
	if err := carryOver(); err != nil {
		f.asJSON.Checked = !toJSON
		f.showProblem(err.Error())
		return
	}
	f.drawBody("")
}

func (f *itemForm) copyFieldsToJSON() error {
	arguments, err := f.schema.Arguments(f.fields.values())
	if err == nil {
		f.json.SetText(plaintext.IndentJSON(arguments))
	}
	return err
}

func (f *itemForm) copyJSONToFields() error {
	if strings.TrimSpace(f.json.Text) == "" {
		f.fields.fill(nil)
		return nil
	}
	values, err := f.schema.Values([]byte(f.json.Text))
	if err == nil {
		f.fields.fill(values)
	}
	return err
}

// fill shows the arguments as JSON if the fields cannot hold them.
func (f *itemForm) fill(arguments json.RawMessage) {
	f.json.SetText(plaintext.IndentJSON(arguments))
	f.asJSON.Checked = f.copyJSONToFields() != nil
	f.drawBody("")
}

// fieldRow adds Suggest to a field that the server can complete.
func (f *itemForm) fieldRow(field formField, control fyne.CanvasObject) fyne.CanvasObject {
	if f.item.Kind == workbench.KindTool || !f.connection.View().CanComplete {
		return describedRow(field, control)
	}
	button := quietButton("Suggest", nil)
	button.Icon = theme.MenuDropDownIcon()
	button.OnTapped = func() { f.suggest(field.Name, control) }
	return describedRow(field, withTrailing(control, button))
}

func (f *itemForm) suggest(field string, control fyne.CanvasObject) {
	item, fields := f.item, f.fields
	values := fields.values()
	f.jobs.run("Asking for suggestions", func(ctx context.Context) (func(), error) {
		suggestions, err := f.connection.Complete(ctx, item, field, values)
		if err != nil {
			return nil, err
		}
		return func() {
			if f.fields == fields {
				f.showSuggestions(field, control, suggestions)
			}
		}, nil
	})
}

func (f *itemForm) showSuggestions(field string, control fyne.CanvasObject, suggestions []string) {
	const mostSuggestions = 100 // as in the protocol
	if len(suggestions) == 0 {
		f.status.say("The server has no suggestion for "+flat(field)+".", true)
		return
	}
	var items []*fyne.MenuItem
	for _, suggestion := range suggestions[:min(len(suggestions), mostSuggestions)] {
		items = append(items, menuItem(flat(suggestion), func() {
			values := f.fields.values()
			values[field] = suggestion
			f.fields.fill(values)
			f.window.Canvas().Focus(control.(fyne.Focusable))
		}))
	}
	showMenuUnder(control, f.window, items)
}
