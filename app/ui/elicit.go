//go:build cgo

package ui

import (
	"context"
	"net/url"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/form"
	"mcpdesk/runtime/client"
)

const longestQuestion = 4000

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
	sh.work.onUI(func() { e.ask(ctx, e.defaults(), "") })
	select {
	case answer := <-e.answered:
		return answer
	case <-ctx.Done():
		return client.Answer{Action: "cancel"}
	}
}

func (e *elicitation) defaults() map[string]string {
	values := map[string]string{}
	for _, field := range e.schema {
		values[field.Name] = field.Default
	}
	return values
}

// addressView offers to open only https, as the desktop hands any other scheme to whichever program claims it.
func (e *elicitation) addressView() fyne.CanvasObject {
	address := e.question.URL
	buttons := []fyne.CanvasObject{newDialogButton("Copy the address", func() { e.clipboard.copy(address, "the address") })}
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "https" && parsed.Host != "" {
		buttons = append(buttons, newDialogButton("Open in the browser", func() { openOutside(e.shell, parsed.String()) }))
	}
	return tight(text(code(firstRunes(address, longestQuestion))), leading(buttons...))
}

// ask opens the form with values in it. problem says why they were refused.
func (e *elicitation) ask(ctx context.Context, values map[string]string, problem string) {
	fields := newFormView(describedRow, fieldsOf(e.schema)...)
	fields.fill(values)
	body := container.NewVBox(text(errorCaption(problem), plain(firstRunes(e.question.Message, longestQuestion))), fields.content)
	acceptLabel := "Answer"
	if e.question.URL != "" {
		body.Add(e.addressView())
		acceptLabel = "Accept"
	}
	box := e.dialogs.open("The server asks", questionWidth, body,
		choice{"Cancel", func() { e.answered <- client.Answer{Action: "cancel"} }},
		choice{"Decline", func() { e.answered <- client.Answer{Action: "decline"} }},
		choice{acceptLabel, func() { e.accept(ctx, fields.values()) }})
	e.dialogs.closeWhenDone(ctx, box)
	if len(fields.controls) > 0 {
		fields.focus(e.window.Canvas())
	}
}

// accept asks again if the values do not fit the schema.
func (e *elicitation) accept(ctx context.Context, values map[string]string) {
	if missing := e.schema.Missing(values); missing != nil {
		e.ask(ctx, values, sentence(missing[0]+" is needed"))
		return
	}
	content, err := e.schema.Arguments(values)
	if err != nil {
		e.ask(ctx, values, sentence(err.Error()))
		return
	}
	e.answered <- client.Answer{Action: "accept", Content: content}
}
