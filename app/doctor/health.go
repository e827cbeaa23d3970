package doctor

import (
	"context"
	"io/fs"
	"os"
	"reflect"
	"runtime"
	"sync"
	"time"

	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/oauth"
)

const (
	// healthLife is how long a change outside the editors' files, such as a newly installed command, can go unnoticed.
	healthLife = time.Minute
	// shellLife is long, as a login shell can take seconds to start. A diagnosis ends it sooner.
	shellLife = 30 * time.Minute
)

// Health is how one entry stands, as far as is known without launching it now.
type Health struct {
	Status diagnose.Status `json:"status"`
	Cause  string          `json:"cause,omitempty"`
	Title  string          `json:"title,omitempty"`
	Detail string          `json:"detail,omitempty"`
	Next   string          `json:"next,omitempty"`
	// CheckedAt is set if this is what came of an earlier launch or call. There is no Repair then: a new diagnosis has it.
	CheckedAt time.Time        `json:"checked_at,omitzero"`
	Repair    *diagnose.Repair `json:"-"`
}

var notChecked = Health{Status: diagnose.Skip, Title: "Not checked yet"}

// HealthMonitor tells the health of entries, cheaply enough to be asked every second. It launches and calls none.
type HealthMonitor struct {
	Home     state.Home
	Program  state.Program
	Setups   tickets.SetupReader
	Toolbook *toolbook.Book

	mu         sync.Mutex
	lastChecks map[string]lastCheck
	checksFile fs.FileInfo // as it was when lastChecks were read; nil if there was none
	shell      keptShell
	known      knownHealth
}

// keptShell is a login shell's answer, for more than one call.
type keptShell struct {
	host  ideconfig.Host
	stop  context.CancelFunc
	since time.Time
}

// knownHealth holds while the files stay as they are. Any change ends it, as one entry can block or override another.
type knownHealth struct {
	project string
	configs []ideconfig.Config
	since   time.Time
	entries map[entryID]judgedEntry
}

type judgedEntry struct {
	entry  *ideconfig.Entry
	health Health
}

// Of gives one Health for each entry, in order. configs are all the files that were read with project open.
func (h *HealthMonitor) Of(ctx context.Context, project string, configs []ideconfig.Config, entries []ideconfig.Entry) []Health {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.readLastChecks()
	h.forgetOutdated(project, configs)

	var unknown []ideconfig.Entry
	for _, entry := range entries {
		if !h.known.has(&entry) {
			unknown = append(unknown, entry)
		}
	}
	if len(unknown) > 0 {
		h.judge(ctx, unknown)
	}
	healths := make([]Health, len(entries))
	signIns := signInHealth{store: oauth.Store{Dir: h.Home.Host.SignInFolder}, known: map[string]oauth.Status{}}
	var remembered toolbook.Record
	for i, entry := range entries {
		if i == 0 || entry.Name != entries[i-1].Name { // a server's entries come together
			remembered = h.Toolbook.Recall(entry.Name)
		}
		health := signIns.applyTo(h.known.entries[entryID{entry.File, entry.Name}].health, entry)
		healths[i] = withChangedTools(health, remembered, entry)
	}
	if ctx.Err() != nil {
		h.startAfresh() // the shell may have been stopped before it answered
	}
	return healths
}

func (k knownHealth) has(entry *ideconfig.Entry) bool {
	return reflect.DeepEqual(k.entries[entryID{entry.File, entry.Name}].entry, entry)
}

func (h *HealthMonitor) startAfresh() {
	h.shell.since = time.Time{}
	h.known = knownHealth{}
}

// readLastChecks notices a diagnosis by any process. The user may have mended anything before that, their profile too.
func (h *HealthMonitor) readLastChecks() {
	was := h.checksFile
	now, _ := os.Stat(h.Home.Path(lastChecks.name)) // without the file there are none
	if was == nil && now == nil || was != nil && now != nil && ideconfig.IsUnchanged(was, now) {
		return
	}
	h.checksFile = now
	h.lastChecks = lastChecks.read(h.Home)
	h.startAfresh()
}

func (h *HealthMonitor) forgetOutdated(project string, configs []ideconfig.Config) {
	isFresh := time.Since(h.known.since) < healthLife
	if !isFresh || project != h.known.project || !reflect.DeepEqual(configs, h.known.configs) {
		h.known = knownHealth{project: project, configs: configs, since: time.Now(), entries: map[entryID]judgedEntry{}}
	}
}

func (h *HealthMonitor) judge(ctx context.Context, entries []ideconfig.Entry) {
	if time.Since(h.shell.since) > shellLife {
		lasting, stop := context.WithCancel(context.WithoutCancel(ctx)) // a later call may be the first to need it
		h.shell = keptShell{host: h.Home.NewShell(lasting).Host, stop: stop, since: time.Now()}
	}
	release := context.AfterFunc(ctx, h.shell.stop)
	defer release()

	setup, _ := h.Setups.Read(ctx) // the snapshot reports a fault
	request := diagnose.Request{
		Host:    h.shell.host,
		Project: h.known.project,
		Program: h.Program.Command(),
		BuiltIn: setup.Registrations.BuiltIn(),
	}
	healths := h.inspectOnEveryCore(entries, diagnose.NewInspection(request, h.known.configs))
	for i, entry := range entries {
		h.known.entries[entryID{entry.File, entry.Name}] = judgedEntry{entry: &entries[i], health: healths[i]}
	}
}

func (h *HealthMonitor) inspectOnEveryCore(entries []ideconfig.Entry, inspection diagnose.Inspection) []Health {
	healths := make([]Health, len(entries))
	cores := runtime.GOMAXPROCS(0)
	var inspecting sync.WaitGroup
	for core := range cores {
		inspecting.Go(func() {
			for i := core; i < len(entries); i += cores {
				healths[i] = h.healthOf(entries[i], inspection)
			}
		})
	}
	inspecting.Wait()
	return healths
}

func (h *HealthMonitor) healthOf(entry ideconfig.Entry, inspection diagnose.Inspection) Health {
	if entry.File.Editor == nil {
		return notChecked
	}
	if check := inspection.Of(entry); check != nil {
		return Health{
			Status: check.Status, Cause: check.Cause, Title: check.Title, Detail: check.Detail, Next: check.Next, Repair: check.Repair,
		}
	}
	if len(h.lastChecks) == 0 {
		return notChecked // which saves working out the key
	}
	if last, isKnown := h.lastChecks[lastCheckKey(entry)]; isKnown {
		return last.health()
	}
	return notChecked
}
