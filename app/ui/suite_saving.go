//go:build cgo

package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose/suite"
)

// askToSave asks which suite a run is to join, and what of its result is to be compared.
func (v *suitesView) askToSave(run workbench.Run, view workbench.View) {
	v.work.background(func() func() {
		call := run.Outcome.Call
		fields, varying := call.Fields(), view.VaryingFields(run)
		return func() { v.openSaveForm(call, fields, varying) }
	})
}

func (v *suitesView) openSaveForm(call suite.Call, fields []suite.Field, varying []string) {
	path := newFilledField(v.shortPath(v.likelyPath()))
	help := "The test fails if a ticked field changes. Untick those that vary, such as a time or an id."
	if len(fields) == 0 {
		help = "The result has nothing to compare, so the test checks only whether the call succeeds."
	}
	list := tight()
	var boxes []*tickBox
	for _, field := range fields {
		box := newTickBox(lastRunes(singleSpaced(field.Path), 30), !slices.Contains(varying, field.Path))
		boxes = append(boxes, box)
		list.Add(comparedRow(box, field))
	}
	body := container.NewVBox(labelled("Suite", path), text(caption("The call becomes the suite's last step. "+help)), list)

	form := &formDialog{dialogs: v.dialogs, title: "Save as test", body: body}
	form.choices = []choice{{"Save", func() {
		call.Dropped = nil
		for i, box := range boxes {
			if !box.Checked {
				call.Dropped = append(call.Dropped, fields[i].Path)
			}
		}
		v.save(call, strings.TrimSpace(path.Text), form)
	}}}
	form.open("")
}

func comparedRow(box *tickBox, field suite.Field) fyne.CanvasObject {
	preview := code(flat(field.Preview))
	if field.IsSecret {
		preview = muted("It holds a secret, which is not saved.")
	}
	return columns{280, 0}.row(container.NewHBox(box), oneLine(preview))
}

// lastRunes marks a text whose start it has cut off.
func lastRunes(content string, most int) string {
	letters := []rune(content)
	if len(letters) <= most {
		return content
	}
	return "…" + string(letters[len(letters)-most:])
}

// save trusts the suite afterwards only if it is new or was trusted before, as a file can come with a cloned repository.
func (v *suitesView) save(call suite.Call, path string, form *formDialog) {
	if path == "" {
		form.open("Give the suite's file. It is made if it is not there.")
		return
	}
	trustedText := v.trusted[path]
	v.work.background(func() func() {
		before, err := v.workbench.SuiteText(path)
		isTrusted := err == nil && (before == "" || before == trustedText)
		remark, err := v.workbench.SaveAsTest(path, call)
		if err != nil {
			return func() { form.open(sentence(err.Error())) }
		}
		after, _ := v.workbench.SuiteText(path) // running it reports a file that cannot be read
		return func() {
			if isTrusted {
				v.trusted[path] = after
			}
			v.path.SetText(path)
			v.status.say(plaintext.Sentences("Saved in "+path+".", remark), true)
			v.status.offer(choice{"Run the suite", v.runAsWritten})
		}
	})
}
