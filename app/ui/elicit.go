//go:build cgo

package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"mcpdesk/app/form"
	"mcpdesk/runtime/client"
)

// elicit puts a server's question to the user, and waits for the answer.
func (u *ui) elicit(ctx context.Context, question client.Question) client.Answer {
	answered, schema := make(chan client.Answer, 1), form.OfQuestion(question.Schema)
	var ask func(typed map[string]string, problem string)
	ask = func(typed map[string]string, problem string) {
		fields := newFormView(describedRow, fieldsOf(schema)...)
		for _, control := range fields.controls {
			control.set(typed[control.name])
		}
		reply := func(action string) func() { return func() { answered <- client.Answer{Action: action} } }
		u.closeReport()
		box := u.openDialog("The server asks", questionWidth,
			container.NewVBox(text(plain(fmt.Sprintf("%.2000s", question.Message)), code(question.URL)), fields.content, text(tinted(theme.ColorNameError, caption(problem)))),
			choice{"Cancel", reply("cancel")}, choice{"Decline", reply("decline")}, choice{"Answer", func() {
				content, err := schema.Arguments(fields.values())
				if i := slices.IndexFunc(schema, func(field form.Field) bool { return field.Required && fields.values()[field.Name] == "" }); i >= 0 {
					err = errors.New(schema[i].Name + " is needed")
				}
				if err != nil {
					ask(fields.values(), sentence(err.Error()))
					return
				}
				answered <- client.Answer{Action: "accept", Content: content}
			}})
		context.AfterFunc(ctx, func() { u.onUI(box.Hide) })
		if len(fields.controls) > 0 {
			fields.focus(u.window.Canvas())
		}
	}
	u.onUI(func() { ask(nil, "") })
	select {
	case answer := <-answered:
		return answer
	case <-ctx.Done():
		return client.Answer{Action: "cancel"}
	}
}
