package app

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	runner "mcpdesk/runtime"
)

// ProbeNone is a Snapshot's Probe when there is nothing to talk to.
const ProbeNone = "none"

// Snapshot is how things stand at one moment.
type Snapshot struct {
	Server    runner.Status          `json:"server"`
	Container runner.ContainerStatus `json:"container,omitzero"`
	// Probe is the address that the app talks to, or "stdio" for a child process, or "none" while a remote target has no URL.
	Probe    string         `json:"probe"`
	Editors  []EditorStatus `json:"editors"`
	LastEdit string         `json:"last_edit,omitempty"`
	// AuthMode is empty unless the server was asked.
	AuthMode string `json:"auth_mode,omitempty"`
	// Problem says why the app's own files cannot be read.
	Problem string `json:"problem,omitempty"`

	// Drift is our entries that have stopped being right, each with its repair where there is one.
	Drift []diagnose.Check `json:"drift,omitempty"`

	// Servers and Providers are filled in only by Watch.
	Servers   ServerList      `json:"-"`
	Providers Providers       `json:"-"`
	Settings  Settings        `json:"-"`
	Prompts   []assets.Prompt `json:"-"`
	// StoreWritten changes whenever any process writes to the shared store.
	StoreWritten time.Time `json:"-"`
}

// EditorStatus is how one editor stands with the ticket server.
type EditorStatus struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Installed  bool   `json:"installed"`
	Registered bool   `json:"registered"`
	// Mode and Level describe the entry in force: a project's overrides the user's. With entries for several
	// places, they describe the first of Modes.
	Mode    string   `json:"mode,omitempty"`
	Modes   []string `json:"modes,omitempty"`
	Level   string   `json:"level,omitempty"`
	Problem string   `json:"problem,omitempty"`
	Files   []string `json:"files"` // those that exist
	// LastSeen is when the editor itself last listed or called tools, and LastCall when it last called one.
	LastSeen time.Time `json:"last_seen,omitzero"`
	LastCall time.Time `json:"last_call,omitzero"`

	HasProjectFile bool `json:"-"`
}

// Activity says in a few words when the editor last used the server.
func (e EditorStatus) Activity() string {
	switch {
	case !e.LastCall.IsZero():
		return "Called " + shortTime(e.LastCall)
	case !e.LastSeen.IsZero():
		return "Listed " + shortTime(e.LastSeen)
	case e.Mode == ModeStdio, e.Mode == ModeHTTP: // the other places keep their own records
		return "Never"
	}
	return ""
}

func shortTime(at time.Time) string {
	if at = at.Local(); at.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return at.Format("15:04")
	}
	return at.Format("2 Jan")
}

// NeedsAttention reports whether anything is amiss that can be seen without a diagnosis.
func (s Snapshot) NeedsAttention() bool {
	return s.Problem != "" || len(s.Drift) > 0 || s.Server.Problem != "" || s.Container.State == runner.Unhealthy || slices.ContainsFunc(s.Editors, func(e EditorStatus) bool { return e.Problem != "" })
}

// look launches nothing and writes nothing.
func (a *App) look(ctx context.Context, container containerLook) (Snapshot, setup) {
	s, setupErr := a.observeWith(ctx, container)
	prompts, promptsErr := a.Prompts()
	snapshot := Snapshot{
		Server: s.server, Container: s.container, Probe: cmp.Or(s.probe.URL, ModeStdio), LastEdit: a.history.Last(),
		Settings: s.settings, Prompts: prompts, StoreWritten: a.storeWritten(),
	}
	if s.probeURL == "" {
		snapshot.Probe = ProbeNone
	}
	if !s.quiet.Polling || s.probed != diagnose.Local {
		snapshot.StoreWritten = time.Time{} // reading it again by ourselves would use up the key's rate limit
	}
	if err := cmp.Or(setupErr, promptsErr); err != nil {
		snapshot.Problem = err.Error()
	}
	s.configs = a.readConfigs(s.settings.Project)
	for _, editor := range editors.All {
		snapshot.Editors = append(snapshot.Editors, a.editorStatus(editor, s))
	}

	return snapshot, s
}

func (a *App) storeWritten() (latest time.Time) {
	// A commit goes to the write-ahead log. Merely opening the store makes an empty one.
	for _, path := range []string{a.StorePath(), a.StorePath() + "-wal"} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

func (a *App) editorStatus(editor *editors.Editor, s setup) EditorStatus {
	status := EditorStatus{ID: editor.ID, Name: editor.Name, Installed: a.host.Installed(editor), Files: []string{}, HasProjectFile: editor.ProjectFile != nil}
	inForce := map[diagnose.Place]ideconfig.Entry{}
	for _, config := range s.configs {
		file := config.File
		if file.Editor != editor {
			continue
		}
		if config.Exists && !slices.Contains(status.Files, file.Path) {
			status.Files = append(status.Files, file.Path)
		}
		for _, ours := range s.places() {
			if entry, found := config.Entry(ours.Stdio.Name); found && ours.Owns(entry) {
				if inForce[ours.Place] = entry; ours.Vanished(entry) {
					status.Problem = "The entry runs " + entry.Command + ", which is no longer there."
				}
			}
		}
		status.Problem = cmp.Or(fileProblem(config), status.Problem)
	}
	for _, ours := range slices.Backward(s.places()) {
		if entry, found := inForce[ours.Place]; found {
			status.Registered, status.Mode, status.Level = true, modeOf(ours, entry), "user"
			if status.Modes = slices.Insert(status.Modes, 0, status.Mode); entry.File.Level() != ideconfig.UserLevel {
				status.Level = "project"
			}
		}
	}
	return status
}

// readConfigs reads every file of every editor.
func (a *App) readConfigs(project string) (configs []ideconfig.Config) {
	for _, editor := range editors.All {
		configs = append(configs, a.configs.Configs(a.host, editor, project)...)
	}
	return configs
}
