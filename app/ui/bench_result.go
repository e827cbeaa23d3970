//go:build cgo

package ui

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// mostCharactersShown bounds a text in a codeView, which wraps all its lines at once.
const mostCharactersShown = 100_000

// resultView shows a run's result as what it is, and as JSON.
type resultView struct {
	*shell
	content   *fyne.Container
	text, raw *longText
	// failure has stderr under the error, as that is where a traceback goes.
	failure, progress *streamView
	parts             *partsView

	run workbench.Run
}

func newResultView(sh *shell, readLink func(uri string)) *resultView {
	v := &resultView{shell: sh, content: container.NewStack(), parts: &partsView{shell: sh, readLink: readLink}}
	v.text = newLongText(func() { v.save("result.txt", textOfResult) })
	v.raw = newLongText(func() { v.save("result.json", jsonOfResult) })
	v.failure = newStreamView(sh, workbench.Stderr, "")
	v.progress = newStreamView(sh, workbench.Progress, "Waiting for the answer…")
	return v
}

func (v *resultView) draw(run workbench.Run) {
	isOther := run.Number != v.run.Number || run.IsDone != v.run.IsDone
	v.run = run
	if isOther {
		v.prepare(run)
	}
	if !run.IsDone {
		showIfOther(v.content, v.progress.code.content)
		v.progress.draw(run.Output, "")
	} else if v.content.Objects[0] == v.failure.code.content {
		v.failure.draw(run.Output, v.failure.wanted.problem)
	}
}

// prepare decodes and indents off the UI thread, as a result may have many megabytes.
func (v *resultView) prepare(run workbench.Run) {
	v.raw.show(excerpt{}, "There is no answer.")
	show(v.content, tight())
	if !run.IsDone {
		return
	}
	v.work.background(func() func() {
		result := run.Outcome.Result
		text, raw := excerptOf(textOfResult(result)), excerptOf(jsonOfResult(result))
		pictures := picturesIn(result)
		return func() {
			if v.run.Number == run.Number {
				v.raw.show(raw, "There is no answer.")
				showWrapped(v.content, v.viewOf(text, pictures))
			}
		}
	})
}

func (v *resultView) viewOf(text excerpt, pictures map[int]image.Image) fyne.CanvasObject {
	result := v.run.Outcome.Result
	isMoreThanText := func(part client.Part) bool { return part.Role != "" || part.Data != nil || isLink(part) }
	switch {
	case v.run.Problem != "" || result.IsError:
		v.failure.draw(v.run.Output, cmp.Or(v.run.Problem, text.start, "The server gave no reason."))
		return v.failure.code.content
	case slices.ContainsFunc(result.Parts, isMoreThanText):
		return v.underFault(container.NewVScroll(v.parts.viewOf(result, pictures)))
	}
	v.text.show(text, "The result is empty.")
	return v.underFault(v.text.content)
}

// underFault says above the result how that breaks its outputSchema, if it does.
func (v *resultView) underFault(body fyne.CanvasObject) fyne.CanvasObject {
	if v.run.Outcome.Fault == "" {
		return body
	}
	return withTop(text(errorCaption(flat(v.run.Outcome.Fault))), body)
}

// textOfResult leaves out a text that only repeats the structured content as JSON.
func textOfResult(result client.Result) string {
	var texts []string
	for _, part := range result.Parts {
		if part.Text != "" && !repeatsStructured(part, result) {
			texts = append(texts, plaintext.IndentJSON([]byte(part.Text)))
		}
	}
	if result.Structured != nil {
		texts = append(texts, plaintext.IndentJSON(result.Structured))
	}
	return strings.Join(texts, "\n")
}

func jsonOfResult(result client.Result) string { return plaintext.IndentJSON(result.Raw) }

func (v *resultView) copy() {
	if v.run.Problem != "" || v.run.Outcome.Result.IsError {
		v.failure.copy()
		return
	}
	v.copyAs(func(result client.Result) string { return cmp.Or(textOfResult(result), jsonOfResult(result)) })
}

func (v *resultView) copyJSON() { v.copyAs(jsonOfResult) }

func (v *resultView) copyAs(textOf func(client.Result) string) {
	result := v.run.Outcome.Result
	v.work.background(func() func() {
		whole := textOf(result)
		return func() { v.clipboard.copy(whole, "the result") }
	})
}

func (v *resultView) save(name string, textOf func(client.Result) string) {
	result := v.run.Outcome.Result
	askToSaveFile(v.shell, name, func() []byte { return []byte(textOf(result)) })
}

// excerpt is as much of a text as is shown.
type excerpt struct {
	start      string
	wholeBytes int
}

func excerptOf(whole string) excerpt {
	return excerpt{start: firstRunes(whole, mostCharactersShown), wholeBytes: len(whole)}
}

// longText shows an excerpt, and offers to save the whole if that is longer.
type longText struct {
	content, notice *fyne.Container
	size            *widget.RichText
	code            *codeView
}

func newLongText(save func()) *longText {
	t := &longText{size: oneLine(), code: newCodeView()}
	t.notice = withTrailing(t.size, quietButton("Save all…", save))
	t.content = withTopFirst(t.notice, t.code.content)
	return t
}

func (t *longText) show(shown excerpt, whenEmpty string) {
	setText(t.size, warningCaption("This is the start of "+humanize.Bytes(uint64(shown.wholeBytes))+". Copy gives all of it."))
	reveal(t.notice, len(shown.start) < shown.wholeBytes)
	t.content.Refresh()
	if shown.start == "" {
		t.code.show(whenEmpty, muted)
	} else {
		t.code.show(shown.start, code)
	}
}
