package lessons

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Service runs lessons. It writes only in a temporary folder.
type Service struct {
	Host    ideconfig.Host
	Program state.Program
}

// Shown is a lesson that has been run.
type Shown struct {
	Lesson
	// Entry is the throwaway file, and Findings what the diagnosis made of it.
	Entry    string           `json:"entry"`
	Findings []diagnose.Check `json:"findings"`
}

// Show writes the lesson's entry for an editor in a temporary home folder, and diagnoses it there.
func (s Service) Show(ctx context.Context, id string) (Shown, error) {
	index := slices.IndexFunc(All, func(lesson Lesson) bool { return strings.EqualFold(lesson.ID, strings.TrimSpace(id)) })
	if index < 0 {
		return Shown{}, usage.Errorf("there is no lesson %q: see `mcpdesk lessons`", id)
	}
	program, err := s.Program.Running()
	if err != nil {
		return Shown{}, err
	}
	home, err := os.MkdirTemp("", "mcpdesk-lesson")
	if err != nil {
		return Shown{}, err
	}
	defer os.RemoveAll(home)
	lockedURL, stop, err := serveLocked(ctx)
	if err != nil {
		return Shown{}, err
	}
	defer stop()
	return s.diagnose(ctx, All[index], props{program: program, home: home, lockedURL: lockedURL})
}

func (s Service) diagnose(ctx context.Context, lesson Lesson, props props) (Shown, error) {
	editor, err := ideconfig.EditorByID(lesson.editor)
	if err != nil {
		return Shown{}, err
	}
	host := ideconfig.Host{OS: s.Host.OS, Home: props.home, Getenv: func(string) string { return "" }, Terminal: s.Host.Terminal}
	server := lesson.server(props)
	server.Name = "notes"
	change := ideconfig.PlanPut(host.UserFiles(editor)[0], server)
	ideconfig.History{Dir: filepath.Join(props.home, "backups")}.Apply("lesson", []*ideconfig.Change{change})
	if change.Err != nil {
		return Shown{}, change.Err
	}
	report := diagnose.Run(ctx, diagnose.Request{Host: host, Editors: []*editors.Editor{editor}, Names: []string{server.Name}})
	return Shown{
		Lesson:   lesson,
		Entry:    ideconfig.Snippet(change.File.Dialect(), server),
		Findings: slices.DeleteFunc(report.Checks, func(check diagnose.Check) bool { return check.Cause == "" }),
	}, ctx.Err()
}
