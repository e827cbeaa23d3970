// Package diagnose answers "why does my editor not see this server?". It reads each entry as the
// editor would, starts or calls it, and names the first real cause.
package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"mcpdesk/assets"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	runner "mcpdesk/runtime"
)

// Request is what to diagnose, and what the app knows of its own set-up.
type Request struct {
	Host    ideconfig.Host
	Editors []*editors.Editor // none means all
	Project string
	// Names are the servers to diagnose; none means the ticket server. Naming one is consent to launch it.
	Names []string
	// All takes every server that an editor has.
	All bool
	// Given is a server that is in no file, to diagnose instead. Wait is how long its URL may take to start listening.
	Given *ideconfig.Entry
	Wait  time.Duration
	// Timeout is for each check. Without one, an entry gets as long as its editor would give it.
	Timeout time.Duration
	// ShellFault says why the Host's login shell gave no answer, if it was asked. It may be nil.
	ShellFault func() error

	Ours      Ours
	Elsewhere []Ours       // in every other place
	Probe     probe.Target // the server that the app itself talks to
	Probed    Place        // where that is
	Native    runner.Status
	Container *ContainerSetup // nil if none is in use
	History   ideconfig.History
	// DefaultPassword says that the admin password is the published one.
	DefaultPassword bool
	// BaseURL is where the probed HTTP server answers when it runs.
	BaseURL string
	// Unattended keeps to the local entries and waits for no host, because nobody asked for the diagnosis.
	Unattended bool

	// Consent is asked, one entry at a time, before one is launched or called that we did not write. nil refuses.
	Consent func(ideconfig.Entry) bool
	// OnCheck hears of each check as it finishes, one at a time. It may be nil.
	OnCheck func(Check)
	// OnWait hears, in turn with OnCheck, that a host is being waited for. It may be nil.
	OnWait func(doing string)
}

// run is one diagnosis under way.
type run struct {
	Request
	timeoutIsGiven bool
	configs        []ideconfig.Config
	stray          []ideconfig.Entry // under a key, or in a file, that their editor does not read
	sites          []*site           // the local one first
	spareKey       string            // for every repair that needs the app to have one

	// What the checks of the ticket server have learnt. Each is set before the checks that read it start.
	health   runner.Health
	session  *probe.Session
	identity probe.Identity
	tools    []probe.Tool

	outcomes sync.Map // a launch's key → func() outcome, so that editors with the same entry share one launch
	turns    chan struct{}

	working, others sync.WaitGroup // the checks of the ticket server, and those of any other
	mu              sync.Mutex
	toolCounts      map[*editors.Editor]map[string]int // by server
	checks          []*[]Check                         // a place for each check, with the warnings that come with it
	ended           bool
}

// Run diagnoses. No process that it starts outlives it.
func Run(ctx context.Context, request Request) Report {
	r := &run{Request: request, spareKey: assets.NewKey(), turns: make(chan struct{}, mostAtOnce), toolCounts: map[*editors.Editor]map[string]int{}}
	r.timeoutIsGiven, r.Timeout = request.Timeout > 0, cmp.Or(request.Timeout, DefaultTimeout)
	for _, ours := range slices.Concat([]Ours{r.Ours}, r.Elsewhere) {
		r.sites = append(r.sites, &site{Ours: ours})
	}
	if r.Given != nil {
		r.checkGiven(ctx)
	} else {
		r.checkRegistered(ctx)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	report := Report{Covers: request.covers()}
	for _, check := range r.checks {
		report.Checks = append(report.Checks, *check...)
	}
	report.OK = report.Count(Fail) == 0
	return report
}

func (r *run) checkRegistered(ctx context.Context) {
	r.checkProject()
	r.readConfigs()
	// The other servers start first, so that one time limit covers all, and are reported last.
	first := len(r.checks)
	for _, name := range r.otherNames() {
		if r.wants(name) {
			r.checkNamed(ctx, name)
		}
	}
	others := slices.Clone(r.checks[first:])
	r.checks = r.checks[:first]
	if ours, hidden := r.ourEntries(); r.All && len(ours) == 0 && !hidden && len(others) == 0 {
		r.report(about{id: "registered", title: "Registered"}, skip("No editor has a server that it can read."))
	} else if len(r.Names) == 0 && (!r.All || len(ours) > 0) || slices.ContainsFunc(r.Names, r.isOurName) {
		r.checkTicketServer(ctx)
	}
	r.checks = append(r.checks, others...)
	r.working.Wait()
	r.others.Wait()
	r.checkToolTotals()
	r.checkLoginShell()
	if len(r.Names) == 0 && !r.All {
		r.checkOthersPrograms()
		r.nameOtherServers()
	}
}

func (r *run) checkLoginShell() {
	if r.ShellFault == nil || r.ShellFault() == nil {
		return
	}
	detail := fmt.Sprintf("Some editors ask your login shell for its variables, and %v. They then have only the desktop's.", r.ShellFault())
	r.report(about{id: "login-shell", title: "Login shell"}, warn(causeShellFailed, detail, "Look for a slow or failing step in your shell's profile."))
}

// wants reports whether the diagnosis is about a server.
func (r *run) wants(name string) bool {
	return r.All || slices.Contains(r.Names, name) || len(r.Names) == 0 && r.isOurName(name)
}

// about says what a check is about.
type about struct {
	id, title string
	file      *ideconfig.File
	server    string
}

// reserve keeps a check's place in the report, whenever it finishes.
func (r *run) reserve(subject about) (finish func(Check)) {
	slot := new([]Check)
	r.checks = append(r.checks, slot)
	return func(main Check) {
		also := main.also
		main.ID, main.Title, main.also = subject.id, subject.title, nil
		r.mu.Lock()
		defer r.mu.Unlock()
		for _, check := range append(also, main) {
			check = withoutPersonalPaths(r.Host, check)
			check.Server = subject.server
			if subject.file != nil && subject.file.Editor != nil {
				check.Editor, check.File = subject.file.Editor.ID, subject.file.Path
			}
			*slot = append(*slot, check)
			if r.OnCheck != nil {
				r.OnCheck(check)
			}
		}
	}
}

func (r *run) report(subject about, check Check) { r.reserve(subject)(check) }

func (r *run) sayWaiting(doing string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.OnWait != nil && !r.ended {
		r.OnWait(doing)
	}
}

// timed runs a check under the time limit.
func (r *run) timed(ctx context.Context, check func(context.Context) Check) Check {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	return check(ctx)
}

// mostAtOnce keeps a crowd of servers from making each other miss the time limit.
const mostAtOnce = 32

// start runs a check beside the others. The check sets its own time limit.
func (r *run) start(subject about, check func() Check) {
	finish := r.reserve(subject)
	if subject.server == "" || r.isOurName(subject.server) {
		r.working.Go(func() { finish(check()) })
		return
	}
	r.others.Go(func() {
		r.turns <- struct{}{}
		defer func() { <-r.turns }()
		finish(check())
	})
}
