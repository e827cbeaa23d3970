//go:build cgo

package ui

import (
	"context"

	"fyne.io/fyne/v2/container"

	"mcpdesk/app/form"
	"mcpdesk/runtime/client"
)

// elicitation is a server's question to the user.
type elicitation struct {
	*shell
	question client.Question
	schema   form.Form
	answered chan client.Answer
}

// elicit asks from a job's goroutine, and waits for the answer.
func elicit(ctx context.Context, sh *shell, question client.Question) client.Answer {
	e := &elicitation{
		shell:    sh,
		question: question,
		schema:   form.OfQuestion(question.Schema),
		answered: make(chan client.Answer, 1),
	}
	sh.work.onUI(func() { e.ask(ctx, nil, "") })
	select {
	case answer := <-e.answered:
		return answer
	case <-ctx.Done():
		return client.Answer{Action: "cancel"}
	}
}

// ask opens the form with values in it. problem says why they were refused.
func (e *elicitation) ask(ctx context.Context, values map[string]string, problem string) {
	fields := newFormView(describedRow, fieldsOf(e.schema)...)
	for _, control := range fields.controls {
		control.set(values[control.name])
	}
	message := text(plain(firstRunes(e.question.Message, 2000)), code(e.question.URL))
	body := container.NewVBox(message, fields.content, text(errorCaption(problem)))
	box := e.dialogs.open("The server asks", questionWidth, body,
		choice{"Cancel", func() { e.answered <- client.Answer{Action: "cancel"} }},
		choice{"Decline", func() { e.answered <- client.Answer{Action: "decline"} }},
		choice{"Answer", func() { e.accept(ctx, fields.values()) }})
	e.dialogs.closeWhenDone(ctx, box)
	if len(fields.controls) > 0 {
		fields.focus(e.window.Canvas())
	}
}

// accept asks again if the values do not fit the schema.
func (e *elicitation) accept(ctx context.Context, values map[string]string) {
	for _, field := range e.schema {
		if field.Required && values[field.Name] == "" {
			e.ask(ctx, values, sentence(field.Name+" is needed"))
			return
		}
	}
	content, err := e.schema.Arguments(values)
	if err != nil {
		e.ask(ctx, values, sentence(err.Error()))
		return
	}
	e.answered <- client.Answer{Action: "accept", Content: content}
}
