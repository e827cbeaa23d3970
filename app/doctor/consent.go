package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"mcpdesk/diagnose"
	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// consents has the launches that the user has agreed to, by launchKey.
var consents = recordFile[agreement]{name: "consent.json", most: 2000}

type agreement struct {
	At time.Time `json:"at"`
}

func (a agreement) madeAt() time.Time { return a.At }

// Launch is a server that is started or called only with the user's consent. It holds no secret.
type Launch struct {
	Server string `json:"server"`
	// Target is the command line or the URL, masked.
	Target string `json:"target"`
	// Editors are the names of those that have it.
	Editors []string `json:"editors"`
	// Variables and Headers are only the names.
	Variables []string `json:"variables,omitempty"`
	Headers   []string `json:"headers,omitempty"`
	EnvFile   string   `json:"env_file,omitempty"`
	Folder    string   `json:"folder,omitempty"`
	// Project is the folder of the project that the server comes with, if it does.
	Project string `json:"project,omitempty"`

	heading string
	key     string
}

// Text says in a few lines what would be started or called.
func (l Launch) Text() string {
	lines := []string{l.heading, "  " + l.Target}
	if len(l.Variables) > 0 {
		lines = append(lines, "  with the variables "+strings.Join(l.Variables, ", "))
	}
	if len(l.Headers) > 0 {
		lines = append(lines, "  with the headers "+strings.Join(l.Headers, ", "))
	}
	if l.EnvFile != "" {
		lines = append(lines, "  with the variables in "+l.EnvFile)
	}
	if l.Folder != "" {
		lines = append(lines, "  in the folder "+l.Folder)
	}
	return strings.Join(lines, "\n")
}

func headingOf(entry ideconfig.Entry, ours ticket.Registrations) string {
	switch {
	case ours.HasName(entry.Name):
		return fmt.Sprintf("%s's entry in %s is not what MCP Desk writes:", entry.File.Editor.Name, entry.File.Path)
	case entry.Project() != "":
		return fmt.Sprintf("The server %q, which comes with the project, is:", entry.Name)
	}
	return fmt.Sprintf("The server %q is:", entry.Name)
}

func launchOf(entry ideconfig.Entry, project string, ours ticket.Registrations) Launch {
	connection := entry.Connection()
	return Launch{
		Server:    entry.Name,
		Target:    entry.Summary(),
		Variables: slices.Sorted(maps.Keys(connection.Env)),
		Headers:   slices.Sorted(maps.Keys(connection.Headers)),
		EnvFile:   entry.EnvFile,
		Folder:    entry.Cwd,
		Project:   entry.Project(),
		heading:   headingOf(entry, ours),
		key:       launchKey(entry, project),
	}
}

// launchKey has the open project even for the user's own entry: an editor may start it there, with that project's variables.
func launchKey(entry ideconfig.Entry, project string) string {
	return digest(entry.Connection(), entry.Project(), project)
}

// PendingLaunches lists what a diagnosis of all servers would have to ask about, for one dialog to show together.
func (s Service) PendingLaunches(ctx context.Context) (pending []Launch) {
	// The diagnosis reports a fault in either.
	project, _ := s.Settings.ProjectOrChosen("")
	setup, _ := s.Tickets.Setups.Read(ctx)

	request := diagnose.Request{
		Host:    s.Home.NewShell(ctx).Host,
		Project: project,
		All:     true,
		Program: s.Program.Command(),
		BuiltIn: setup.Registrations.BuiltIn(),
	}
	agreed := consents.read(s.Home)
	type identity struct{ name, key string }
	positions := map[identity]int{}
	for _, entry := range diagnose.WouldAsk(request) {
		id := identity{entry.Name, launchKey(entry, project)}
		if _, isAgreed := agreed[id.key]; isAgreed {
			continue
		}
		if _, isListed := positions[id]; !isListed {
			positions[id] = len(pending)
			pending = append(pending, launchOf(entry, project, setup.Registrations))
		}
		launch := &pending[positions[id]]
		if editor := entry.File.Editor.Name; !slices.Contains(launch.Editors, editor) {
			launch.Editors = append(launch.Editors, editor)
		}
	}
	return pending
}

// Agree lets every later diagnosis launch these, as PendingLaunches gave them, until their entries change.
func (s Service) Agree(launches ...Launch) error {
	agreed := map[string]agreement{}
	for _, launch := range launches {
		if launch.key == "" {
			return fmt.Errorf("the launch of %q is not one that was asked about", launch.Server)
		}
		agreed[launch.key] = agreement{At: time.Now()}
	}
	return consents.add(s.Home, agreed)
}

// LaunchConsent decides as a diagnosis of all servers does which entries may be launched. It uses wanted's Consent and RemembersConsent.
func (s Service) LaunchConsent(ctx context.Context, wanted Diagnosis, project string) func(ideconfig.Entry) bool {
	setup, _ := s.Tickets.Setups.Read(ctx) // with a fault, the ticket server is asked about like any other
	recognize := setup.Registrations.BuiltIn().Recognize
	consent := s.newConsent(wanted, project, setup.Registrations)
	return func(entry ideconfig.Entry) bool { return recognize(entry).Unchanged || consent.allows(entry) }
}

// consent decides, for one diagnosis, which entries may be launched.
type consent struct {
	doctor  Service
	wanted  Diagnosis
	project string
	ours    ticket.Registrations
	agreed  map[string]agreement
}

func (s Service) newConsent(wanted Diagnosis, project string, ours ticket.Registrations) consent {
	c := consent{doctor: s, wanted: wanted, project: project, ours: ours, agreed: map[string]agreement{}}
	if !wanted.Unattended { // the user agreed to launches in a diagnosis that they ask for
		c.agreed = consents.read(s.Home)
	}
	return c
}

func (c consent) allows(entry ideconfig.Entry) bool {
	launch := launchOf(entry, c.project, c.ours)
	if _, isAgreed := c.agreed[launch.key]; isAgreed {
		return true
	}
	if c.wanted.Consent == nil || !c.wanted.Consent(launchQuestion(entry, launch)) {
		return false
	}
	if c.wanted.RemembersConsent {
		c.agreed[launch.key] = agreement{}
		_ = c.doctor.Agree(launch) // at worst the question is asked again next time
	}
	return true
}

// launchQuestion asks whether to launch or call an entry.
// It is the same for the same server in several editors, so that one answer can serve for all.
func launchQuestion(entry ideconfig.Entry, launch Launch) string {
	if entry.Command == "" {
		return launch.Text() + "\nCall it?"
	}
	return launch.Text() + "\nLaunch it?"
}
