// Package diagnose answers "why does my editor not see this server?". It reads each entry as the
// editor would, starts or calls it, and names the first real cause.
package diagnose

import (
	"context"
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
	Names   []string
	Timeout time.Duration // for each check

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
	configs  []ideconfig.Config
	sites    []*site // the local one first
	spareKey string  // for every repair that needs the app to have one

	// What the checks of the ticket server have learnt. Each is set before the checks that read it start.
	health   runner.Health
	session  *probe.Session
	identity probe.Identity
	tools    []probe.Tool

	working sync.WaitGroup
	mu      sync.Mutex
	checks  []*Check
	ended   bool
}

// Run diagnoses. No process that it starts outlives it.
func Run(ctx context.Context, request Request) Report {
	r := &run{Request: request, spareKey: assets.NewKey()}
	for _, ours := range slices.Concat([]Ours{r.Ours}, r.Elsewhere) {
		r.sites = append(r.sites, &site{Ours: ours})
	}
	r.checkProject()
	r.readConfigs()
	names := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(r.Names))), r.isOurName)
	if len(r.Names) == 0 || slices.ContainsFunc(r.Names, r.isOurName) {
		r.checkTicketServer(ctx)
	}
	for _, name := range names {
		r.checkNamed(ctx, name)
	}
	r.working.Wait()
	if len(r.Names) == 0 {
		r.nameOtherServers()
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	report := Report{}
	for _, check := range r.checks {
		report.Checks = append(report.Checks, *check)
	}
	report.OK = report.Count(Fail) == 0
	return report
}

// about says what a check is about.
type about struct {
	id, title string
	file      *ideconfig.File
	server    string
}

// reserve keeps a check's place in the report, whenever it finishes.
func (r *run) reserve(subject about) (finish func(Check)) {
	slot := new(Check)
	r.checks = append(r.checks, slot)
	return func(check Check) {
		check.ID, check.Title, check.Server = subject.id, subject.title, subject.server
		if subject.file != nil {
			check.Editor, check.File = subject.file.Editor.ID, subject.file.Path
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		*slot = check
		if r.OnCheck != nil {
			r.OnCheck(check)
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

// start runs a check beside the others.
func (r *run) start(ctx context.Context, subject about, check func(context.Context) Check) {
	finish := r.reserve(subject)
	r.working.Go(func() { finish(r.timed(ctx, check)) })
}
