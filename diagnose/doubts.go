package diagnose

import (
	"fmt"
	"slices"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// doubt is something wrong in an entry that its editor starts all the same. The launch decides what it comes to:
// if that fails in a way that the doubt explains, the doubt is the cause. Otherwise it is a warning.
type doubt struct {
	Check
	explains []string // causes of a failed launch
	// onlyAsCause is set where nothing is wrong unless the launch fails.
	onlyAsCause bool
}

var (
	failedStart = []string{wire.ExitedEarly, wire.CommandNotFound, wire.CwdMissing, causeZeroTools}
	failedCall  = []string{wire.Unauthorized, wire.Forbidden, wire.NotMCP, wire.DNSFailed}
	failedAtAll = slices.Concat(failedStart, failedCall)
)

// doubted makes a doubt of a warning, which is reported under id and title. If the launch fails with one of the causes
// in explains, the warning becomes that failure's cause. With none, it is always just a warning.
func doubted(id, title string, check Check, explains []string) *doubt {
	check.ID, check.Title = id, title
	return &doubt{Check: check, explains: explains}
}

// doubtsAbout lists the doubts about an entry, the likeliest cause first. `register` prints them too: see Foresee.
func (i inspector) doubtsAbout(entry ideconfig.Entry, filled ideconfig.Filled) (doubts []doubt) {
	for _, found := range []*doubt{
		i.doubtFolder(entry, filled),
		i.doubtTilde(entry, filled),
		doubtCharacters(entry),
		i.doubtIgnoredKeys(entry),
		doubtList(entry),
		doubtVariables(filled),
		doubtContainerVariables(entry, filled),
		doubtPlaceholder(entry),
		i.doubtPath(entry, filled),
		doubtSwitch(entry),
		i.doubtNamesakes(entry),
	} {
		if found != nil {
			doubts = append(doubts, *found)
		}
	}
	return doubts
}

// weigh gives a failed launch the cause that a doubt names, and adds the other doubts as warnings.
func weigh(launched Check, doubts []doubt) (_ Check, explained bool) {
	warnings := launched.warnings
	for _, each := range doubts {
		switch {
		case !explained && launched.Status == Fail && slices.Contains(each.explains, launched.Cause):
			each.Status, each.Detail = Fail, each.Detail+" "+launched.Detail
			launched, explained = each.Check, true
		case !each.onlyAsCause:
			warnings = append(warnings, each.Check)
		}
	}
	launched.warnings = warnings
	return launched, explained
}

func doubtVariables(filled ideconfig.Filled) *doubt {
	gap := filled.Gap
	if gap == nil || gap.Kind != ideconfig.Tolerated {
		return nil
	}
	check := Warned(causeVariableUnset, SubjectOf(filled.Entry)+" may not work as it is meant: "+redact.Text(gap.Reason)+".", gap.Next)
	return doubted("variables", "Variables", check, failedAtAll)
}

func (i inspector) doubtIgnoredKeys(entry ideconfig.Entry) *doubt {
	if entry.Ignored() == "" {
		return nil
	}
	detail := fmt.Sprintf("%s is spelt for another editor: %s, so %s leaves them out.", SubjectOf(entry), entry.Ignored(), entry.File.Editor.Name)
	check := Warned(causeWrongType, detail, "Rewrite it in this editor's dialect.").
		MendedBy(Rewriting("Rewrite the entry", entry, entry.Respelt(i.program)))
	return doubted("keys", "Keys that the editor reads", check, failedAtAll)
}

func doubtList(entry ideconfig.Entry) *doubt {
	if entry.IgnoredList == "" {
		return nil
	}
	detail := fmt.Sprintf("%s has a list under %q, so the server gets none of its values.", SubjectOf(entry), entry.IgnoredList)
	return doubted("list", "Keys that the editor reads", Warned(causeKeyIgnored, detail, `Write it as {"NAME": "value"}.`), failedAtAll)
}

func doubtSwitch(entry ideconfig.Entry) *doubt {
	if !entry.IgnoresDisabled() || entry.File.Editor == nil {
		return nil
	}
	next := "Switch it off in the editor itself, or remove the key."
	if key := entry.File.Dialect().EnabledKey; key != "" {
		next = fmt.Sprintf("Set %q to false instead, or remove the key.", key)
	}
	detail := fmt.Sprintf(`%s says "disabled", which %s ignores: the server is on.`, SubjectOf(entry), entry.File.Editor.Name)
	return doubted("switch", "Off switch", Warned(causeKeyIgnored, detail, next), nil)
}

func doubtPlaceholder(entry ideconfig.Entry) *doubt {
	where := entry.Placeholder()
	if where == "" {
		return nil
	}
	detail := SubjectOf(entry) + " seems to have a README's example in place of a value, in " + where + "."
	return doubted("placeholder", "Values are filled in", Warned(causePlaceholder, detail, "Put your own value in its place."), failedAtAll)
}

func (i inspector) doubtNamesakes(entry ideconfig.Entry) *doubt {
	duplicate := func(detail, next string) *doubt {
		return doubted("duplicate", "One entry for the name", Warned(causeDuplicate, detail, next), nil)
	}
	if entry.Repeated {
		return duplicate(fmt.Sprintf("%s has %q twice, and only the last counts.", entry.File.Path, entry.Name), "Delete or rename one of them.")
	}
	for _, part := range entry.Parts {
		onlyOtherArguments := part.Command != "" && part.Command == entry.Command
		if part.HasTarget() && !part.SameServer(entry.Server) && !i.areBothBuiltIn(part, entry) && !onlyOtherArguments {
			detail := fmt.Sprintf("%s merges %q in %s with another server of that name in %s, which it overrides.",
				entry.File.Editor.Name, entry.Name, entry.File.Path, part.File.Path)
			return duplicate(detail, "If you did not mean that, delete or rename one of them.")
		}
	}
	for _, other := range i.files.usable[entry.Name] {
		if other.File.Doubles(entry.File) && other.File.IsShared() {
			detail := fmt.Sprintf("%s reads both %s and %s, and each has %q.", entry.File.Editor.Name, entry.File.Path, other.File.Path, entry.Name)
			return duplicate(detail, "Delete it from one of them.")
		}
	}
	return nil
}

func (i inspector) areBothBuiltIn(first, second ideconfig.Entry) bool {
	return i.builtIn.owns(first) && i.builtIn.owns(second)
}

// unknownsOf says, in a sentence each, what we take the editor to do with the entry without knowing it.
func unknownsOf(entry ideconfig.Entry) (sentences string) {
	editor, dialect := entry.File.Editor, entry.File.Dialect()
	if editor == nil {
		return ""
	}
	if entry.Command != "" && entry.Cwd != "" && !dialect.Cwd && !dialect.NoCwd {
		sentences += fmt.Sprintf(` It is not known whether %s obeys "cwd".`, editor.Name)
	}
	if entry.HasUncheckedNumber() {
		sentences += fmt.Sprintf(" It is not known whether %s takes a variable's value without quotes.", editor.Name)
	}
	return sentences
}
