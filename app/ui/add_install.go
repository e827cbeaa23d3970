//go:build cgo

package ui

import (
	"context"
	"slices"

	"mcpdesk/app/catalog"
	"mcpdesk/app/edits"
	"mcpdesk/diagnose"
)

// installForm asks for what a server from the registry or from a bundle needs, and where it is to go.
type installForm struct {
	*pageForm
	catalog     catalog.Service
	adder       *serverAdder
	offer       catalog.Offer
	onInstalled func()

	name               *textField
	required, optional needFields
	where              *scopeChoice
}

func newInstallForm(sh *shell, service catalog.Service, adder *serverAdder, offer catalog.Offer, onInstalled func()) *installForm {
	f := &installForm{catalog: service, adder: adder, offer: offer, onInstalled: onInstalled}
	f.pageForm = newPageForm(sh, f.preview)
	f.name = newFilledField(offer.Name)
	f.name.OnSubmitted = func(string) { f.preview() }
	f.where = f.newScopeChoice(sh.snapshot.Grid)
	f.addNeeds()
	f.first = f.name
	if len(f.required) > 0 {
		f.first = f.required[0].control
	}
	f.layOut()
	return f
}

func (f *installForm) addNeeds() {
	for _, field := range newNeedFields(f.offer.Needs) {
		if typed, isTyped := field.control.(*textField); isTyped {
			typed.OnSubmitted = f.name.OnSubmitted
		}
		if field.MustBeGiven() {
			f.required = append(f.required, field)
		} else {
			f.optional = append(f.optional, field)
		}
	}
}

func (f *installForm) layOut() {
	if f.offer.Missing != "" {
		f.fields.Add(finding(diagnose.Warn, text(plain(f.offer.Missing))))
	}
	for _, remark := range f.offer.Remarks {
		f.fields.Add(finding(diagnose.Warn, text(plain(flat(remark)))))
	}
	f.fields.Add(labelled("Name", f.name))
	f.fields.Add(f.where.content)
	if len(f.required) > 0 {
		f.fields.Add(text(strong("It needs these values"), caption(f.remarkOnSecrets())))
		f.fields.Add(f.required.view())
	}
	if len(f.optional) > 0 {
		f.fields.Add(fold(diagnose.Counted(len(f.optional), "optional value"), f.root, f.optional.view))
	}
}

func (f *installForm) remarkOnSecrets() string {
	hasSecret := slices.ContainsFunc(f.required, func(field needField) bool { return field.Secret })
	if !hasSecret || f.where.project == "" {
		return ""
	}
	return "For the project alone, leave the secrets empty: its files get a variable in place of each."
}

func (f *installForm) focusFirstEmpty() {
	for _, field := range f.required {
		if field.value() == "" {
			f.scrollTo(field.control)
			f.window.Canvas().Focus(field.control)
			return
		}
	}
}

func (f *installForm) preview() {
	scope, err := f.where.scope()
	if err != nil {
		f.open(sentence(err.Error()))
		return
	}
	values := slices.Concat(f.required, f.optional).values()
	wanted := catalog.Installation{Scope: scope, Offer: f.offer, Name: f.name.Text, Values: values}
	if problem := askForMissing(wanted.Unanswered()); problem != "" {
		f.showProblem(problem)
		f.focusFirstEmpty()
		return
	}
	f.showProblem("")
	f.adder.edits.preview(proposal{
		title:  "Install " + shortTitle(f.offer.Name),
		verb:   "Install",
		doing:  "Installing",
		form:   f,
		plan:   func(ctx context.Context) (*edits.Edit, error) { return f.catalog.PlanInstall(ctx, wanted) },
		next:   f.adder.offerCheck,
		onMade: f.onInstalled,
	})
}
