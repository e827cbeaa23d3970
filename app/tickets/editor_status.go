package tickets

import (
	"cmp"
	"slices"
	"time"

	"mcpdesk/app/edits"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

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
	local := at.Local()
	if local.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return local.Format("15:04")
	}
	return local.Format("2 Jan")
}

// EditorStatuses says how each editor stands, from its files and from what the server has heard of it.
func (s Setup) EditorStatuses(host ideconfig.Host, configs []ideconfig.Config, facts ServerFacts) (all []EditorStatus) {
	for _, editor := range editors.All {
		status := EditorStatus{
			ID:             editor.ID,
			Name:           editor.Name,
			Installed:      host.Installed(editor),
			Files:          []string{},
			HasProjectFile: editor.ProjectFile != nil,
		}
		status.LastSeen, status.LastCall = ticket.LastHeardOf(editor.ID, facts.Clients)
		own := slices.DeleteFunc(slices.Clone(configs), func(config ideconfig.Config) bool { return config.File.Editor != editor })
		s.addFiles(&status, own)
		s.addEntriesInForce(&status, own)
		all = append(all, status)
	}
	return all
}

func (s Setup) addFiles(status *EditorStatus, configs []ideconfig.Config) {
	for _, config := range configs {
		if config.Exists && !slices.Contains(status.Files, config.File.Path) {
			status.Files = append(status.Files, config.File.Path)
		}
		for _, entry := range s.OurEntriesIn([]ideconfig.Config{config}) {
			if s.Registrations.Named(entry.Name).HasLostProgram(entry) {
				status.Problem = "The entry runs " + entry.Command + ", which is no longer there."
			}
		}
		status.Problem = cmp.Or(edits.FileProblem(config), status.Problem)
	}
}

func (s Setup) addEntriesInForce(status *EditorStatus, configs []ideconfig.Config) {
	inForce := map[string]ideconfig.Entry{}
	for _, entry := range s.OurEntriesIn(configs) {
		inForce[entry.Name] = entry // a later file overrides an earlier one
	}
	for _, registration := range s.Registrations {
		entry, found := inForce[registration.Stdio.Name]
		if !found {
			continue
		}
		mode := modeOf(registration, entry).Name
		status.Modes = append(status.Modes, mode)
		if !status.Registered {
			status.Registered, status.Mode, status.Level = true, mode, levelOf(entry)
		}
	}
}

func levelOf(entry ideconfig.Entry) string {
	if entry.File.Level() == ideconfig.UserLevel {
		return "user"
	}
	return "project"
}
