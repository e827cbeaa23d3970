package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/diagnose/editorlog"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/client"
)

// recentLaunch is how long a failure in an editor's log is worth a warning.
const recentLaunch = 24 * time.Hour

// Witness tells what happened when an entry's editor last started it. It gives nil if it has nothing to tell.
// It is called on any goroutine, and passes what a server said through hide before it shortens that.
type Witness func(entry ideconfig.Entry, hide func(string) string) *Check

// withTestimony adds the witness's account to the outcome of our own launch. If both have failed, they are one finding.
func (c *Checker) withTestimony(launched Check, entry ideconfig.Entry) Check {
	if c.Request.Witness == nil || entry.File.Editor == nil {
		return launched
	}
	hide := func(text string) string { return client.ServerOf(c.Request.Host, c.inspector.fill(entry)).Hide(text) }
	testimony := c.Request.Witness(entry, hide)
	if testimony == nil {
		return launched
	}
	if launched.Status == Fail {
		if testimony.Cause == causeFailedInEditor {
			launched.Detail = asSentence(launched.Detail) + " " + testimony.Detail
		}
		return launched
	}
	if launched.Status == Pass {
		launched.Next = "" // the editor has started it, or else the testimony says how to make it
	}
	testimony.ID, testimony.Title = "editor-launch", "The editor's own launch"
	launched.warnings = append(slices.Clone(launched.warnings), *testimony)
	return launched
}

// WasNeverStarted reports whether the check of a watched entry says that its editor has not started it.
func (c *Checker) WasNeverStarted(entry ideconfig.Entry) bool {
	if c.Request.Witness == nil {
		return false
	}
	testimony := c.Request.Witness(entry, func(string) string { return "" }) // only its cause is read
	return testimony != nil && testimony.Cause == NotConnected
}

// when is such as "at 14:02".
func when(moment time.Time) string {
	if moment = moment.Local(); moment.YearDay() != time.Now().YearDay() {
		return moment.Format("on 2 January at 15:04")
	}
	return moment.Format("at 15:04")
}

// failedInEditor is a witness's warning. outcome follows "and", as in "it exited with status 3".
func failedInEditor(editor *editors.Editor, startedAt time.Time, outcome string) Check {
	detail := fmt.Sprintf("%s started it %s, and %s", editor.Name, when(startedAt), outcome)
	return Warned(causeFailedInEditor, detail, "Fix that if it still holds, and start the server again in "+editor.Name+".")
}

// RecordedLaunch is what the record has of the last time that an editor started a watched server.
type RecordedLaunch struct {
	// At is zero if the record has no launch. WatchedSince is when the entry was last written, if that is known.
	At, WatchedSince time.Time
	// Outcome follows "and". Stderr is the server's last words.
	Outcome, Stderr string
	Failed          bool
}

// Evidence is where to learn what editors have really done.
type Evidence struct {
	Host ideconfig.Host
	// Read gives the files that an editor goes by in a project.
	Read func(*editors.Editor, string) []ideconfig.Config
	// Recorded is asked about a watched entry.
	Recorded func(ideconfig.Entry) RecordedLaunch
}

// Witness is for one diagnosis. It goes by the record, and by the editor's own log where that has no launch.
func (e Evidence) Witness() Witness {
	logs := &editorlog.Reader{Host: e.Host, UsesIn: func(entry ideconfig.Entry, folder string) bool {
		return isInForce(entry, e.Read(entry.File.Editor, folder))
	}}
	return func(entry ideconfig.Entry, hide func(string) string) *Check {
		if !entry.Wrapper.Records {
			return failureInLog(logs, entry, hide)
		}
		launch, editor := e.Recorded(entry), entry.File.Editor
		switch {
		case launch.At.IsZero():
			return cmp.Or(failureInLog(logs, entry, hide), new(neverStarted(editor, launch.WatchedSince)))
		case !launch.Failed:
			return new(Passed("%s started it %s, and %s.", editor.Name, when(launch.At), launch.Outcome))
		}
		check := failedInEditor(editor, launch.At, shortened(launch.Outcome)+lastWords(launch.Stderr))
		check.Next += fmt.Sprintf(" `mcpdesk traffic %s --launches` shows how it was started.", entry.Name)
		if logs.HasChangedSince(entry, launch.At) {
			return new(Skipped(check.Detail + " The entry's file or its program has changed since."))
		}
		return &check
	}
}

func neverStarted(editor *editors.Editor, watchedSince time.Time) Check {
	detail := editor.Name + " has never started it, as far as the record goes."
	if !watchedSince.IsZero() {
		detail += " Its entry was written " + when(watchedSince) + "."
	}
	return Warned(NotConnected, detail, editor.NextStep)
}

func failureInLog(logs *editorlog.Reader, entry ideconfig.Entry, hide func(string) string) *Check {
	launch, found := logs.Latest(entry, time.Now().Add(-recentLaunch))
	if !found || launch.Failure == "" || logs.HasChangedSince(entry, launch.At) {
		return nil
	}
	check := failedInEditor(entry.File.Editor, launch.At, "its log says: "+shortened(hide(launch.Failure))+lastWords(hide(launch.Stderr)))
	check.Next += " The whole log is " + launch.Log + "."
	return &check
}

func lastWords(stderr string) string {
	if stderr == "" {
		return ""
	}
	return " The server printed: " + shortened(stderr)
}

func isInForce(entry ideconfig.Entry, configs []ideconfig.Config) bool {
	return slices.ContainsFunc(configs, func(config ideconfig.Config) bool {
		there, has := config.Entry(entry.Name)
		return has && there.InForce() && there.File.Path == entry.File.Path && there.File.Project == entry.File.Project
	})
}

// shortened is a text as one sentence, without the middle of a long one.
func shortened(text string) string {
	const keptAtEachEnd = 200
	text = asSentence(strings.Join(strings.Fields(text), " "))
	line := []rune(text)
	if len(line) <= 2*keptAtEachEnd {
		return text
	}
	return string(line[:keptAtEachEnd]) + " … " + string(line[len(line)-keptAtEachEnd:])
}

func asSentence(text string) string {
	if strings.TrimRight(text, ".?!") == text {
		return text + "."
	}
	return text
}
