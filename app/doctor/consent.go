package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/diagnose/ticket"
	"mcpdesk/ideconfig"
)

// LaunchQuestion asks whether to launch or call an entry.
// It is the same for the same server in several editors, so that one answer can serve for all.
func LaunchQuestion(entry ideconfig.Entry, ours ticket.Registrations) string {
	var lines []string
	switch {
	case ours.HasName(entry.Name):
		lines = append(lines, fmt.Sprintf("%s's entry in %s is not what MCP Desk writes:", entry.File.Editor.Name, entry.File.Path))
	case entry.Project() != "":
		lines = append(lines, fmt.Sprintf("The server %q, which comes with the project, is:", entry.Name))
	default:
		lines = append(lines, fmt.Sprintf("The server %q is:", entry.Name))
	}
	lines = append(lines, "  "+entry.Summary())
	if len(entry.Env) > 0 {
		lines = append(lines, "  with the variables "+strings.Join(slices.Sorted(maps.Keys(entry.Env)), ", "))
	}
	if len(entry.Headers) > 0 {
		lines = append(lines, "  with the headers "+strings.Join(slices.Sorted(maps.Keys(entry.Headers)), ", "))
	}
	if entry.EnvFile != "" {
		lines = append(lines, "  with the variables in "+entry.EnvFile)
	}
	if entry.Command == "" {
		lines = append(lines, "Call it?")
	} else {
		lines = append(lines, "Launch it?")
	}
	return strings.Join(lines, "\n")
}

// LaunchQuestions lists what diagnosing all servers would ask, for one dialog to show together.
func (s Service) LaunchQuestions(ctx context.Context) (questions []string) {
	setup, _ := s.Tickets.Setups.Read(ctx) // the diagnosis reports a fault
	for _, config := range s.Files.All(setup.Settings.Project) {
		for _, entry := range config.Entries {
			wouldLaunch := entry.HasTarget() && entry.InForce() && !entry.Disabled
			if !wouldLaunch || setup.Registrations.HasName(entry.Name) {
				continue
			}
			if question := LaunchQuestion(entry, setup.Registrations); !slices.Contains(questions, question) {
				questions = append(questions, question)
			}
		}
	}
	return questions
}
