// Package diagnose answers "why does my editor not see this server?". It reads each entry as the
// editor would, starts or calls it, and names the first real cause.
package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/client"
)

// Request says what to diagnose.
type Request struct {
	Host    ideconfig.Host
	Editors []*editors.Editor // none means all
	Project string
	// Names are the servers to diagnose; none means the built-in one. Naming one is consent to launch it.
	Names []string
	// All takes every server that an editor has.
	All bool
	// Given is a server that is in no file, to diagnose instead. Wait is how long its URL may take to start listening.
	Given *ideconfig.Entry
	Wait  time.Duration
	// Review, if set, judges the Given server's tools one by one, in place of the first fault that any editor finds.
	Review func(context.Context, *client.Session, []client.Tool) []Check
	// Timeout is for each check. Without one, an entry gets as long as its editor would give it.
	Timeout time.Duration
	// ShellFault says why the Host's login shell gave no answer, if it was asked. It may be nil.
	ShellFault func() error

	// Program is MCP Desk's own command, for the repairs that write it into an entry.
	Program ideconfig.Server
	BuiltIn BuiltIn

	// Consent is asked, one entry at a time, before one is launched or called that we did not write. nil refuses.
	Consent func(ideconfig.Entry) bool
	// CompareTools gets each list of tools, on any goroutine, and may give a warning about it. It may be nil.
	CompareTools func(ListedTools) *Check
	// Witness tells what happened when the editor itself started an entry. It may be nil.
	Witness Witness
	// OnCheck hears of each check as it finishes, one at a time. It may be nil.
	OnCheck func(Check)
	// OnWait hears, in turn with OnCheck, that a host is being waited for. It may be nil.
	OnWait func(doing string)
}

// CheckTimeout is the time limit of a check that does not launch an entry.
func (r Request) CheckTimeout() time.Duration { return cmp.Or(r.Timeout, DefaultTimeout) }

// wants reports whether the diagnosis is about a server.
func (r Request) wants(name string) bool {
	if len(r.Names) == 0 && r.BuiltIn.hasName(name) {
		return true
	}
	return r.All || slices.Contains(r.Names, name)
}

// covers is what the report covers, in words that follow "Checked".
func (r Request) covers() string {
	var servers string
	switch {
	case r.Given != nil:
		return "only the server that was given"
	case r.All:
		servers = "all servers"
	case len(r.Names) > 0:
		servers = "only " + Listed(r.Names)
	default:
		servers = "only " + r.BuiltIn.Title
	}
	if len(r.Editors) == 0 {
		return servers
	}
	var names []string
	for _, editor := range r.Editors {
		names = append(names, editor.Name)
	}
	return servers + " in " + strings.Join(names, ", ")
}

// Run diagnoses. No process that it starts outlives it.
func Run(ctx context.Context, request Request) Report {
	found := &collector{request: request}
	if request.Given != nil {
		checkGiven(ctx, request, found)
	} else {
		checkRegistered(ctx, request, found)
	}
	report := Report{Covers: request.covers(), Checks: found.end()}
	report.Outcomes = found.outcomes
	report.OK = report.Count(Fail) == 0
	return report
}

// checkGiven checks a server that is in no editor's file, as a script does.
func checkGiven(ctx context.Context, request Request, found *collector) {
	checker := newChecker(request, &files{}).in(found.addSection())
	checker.prober.awaitStart(ctx, *request.Given, request.Wait)
	checker.CheckEntry(ctx, *request.Given, Connection{})
	checker.Wait()
}

func checkRegistered(ctx context.Context, request Request, found *collector) {
	opening := found.addSection()
	project := checkProject(request.Project)
	opening.Report(Subject{ID: "project", Title: "Project folder"}, project)
	if project.Status == Fail {
		request.Project = ""
	}
	checker := newChecker(request, readFiles(request, opening))
	builtIn := checker.in(found.addSection())
	others := checker.in(found.addSection())
	closing := checker.in(found.addSection())

	// The other servers start first, so that one time limit covers all, and are reported last.
	for _, name := range others.otherNames() {
		if request.wants(name) {
			others.checkNamed(ctx, name)
		}
	}
	builtIn.checkBuiltIn(ctx, !others.isEmpty())
	builtIn.Wait()
	others.Wait()

	checker.prober.toolTotals.report(closing.Section)
	checkLoginShell(request, closing.Section)
	if len(request.Names) == 0 && !request.All {
		closing.checkOthersPrograms()
		closing.nameOtherServers()
	}
}

func checkProject(project string) Check {
	if project == "" {
		return Skipped("None is chosen, so only user-level files are read.")
	}
	if info, err := os.Stat(project); err != nil || !info.IsDir() {
		return Failed(causeProjectMissing, project+" is not a folder.", "Choose the project's folder again.")
	}
	return Passed("%s", project)
}

func checkLoginShell(request Request, section *Section) {
	if request.ShellFault == nil || request.ShellFault() == nil {
		return
	}
	detail := fmt.Sprintf("Some editors ask your login shell for its variables, and %v. They then have only the desktop's.",
		request.ShellFault())
	check := Warned(causeShellFailed, detail, "Look for a slow or failing step in your shell's profile.")
	section.Report(Subject{ID: "login-shell", Title: "Login shell"}, check)
}
