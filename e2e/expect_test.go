//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func readFile(t testing.TB, path string) string {
	t.Helper()
	return string(must[[]byte](t)(os.ReadFile(path)))
}

func wantIn(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is missing from:\n%s", part, text)
	}
}

// wantFailure wants a command to exit with 1, and to say why.
func (s *sandbox) wantFailure(reason string, args ...string) {
	s.t.Helper()
	if stdout, stderr, status := s.try(args...); status != 1 || !strings.Contains(stdout+stderr, reason) {
		s.t.Fatalf("mcpdesk %v: exit %d, want 1 and %q\n%s%s", args, status, reason, stdout, stderr)
	}
}

// causesIn lists the causes in a diagnosis. A * marks one that has a repair.
// No editor runs here, so editor-not-connected is left to the tests that look for it.
func causesIn(diagnosis string) (causes []string, err error) {
	var report struct {
		Checks []struct {
			Status, Cause, Next string
			Fixable             bool
		}
	}
	err = json.Unmarshal([]byte(diagnosis), &report)
	for _, check := range report.Checks {
		isProblem := check.Status == "fail" || check.Status == "warn"
		if !isProblem || check.Cause == "editor-not-connected" {
			continue
		}
		if check.Next == "" {
			return nil, fmt.Errorf("%s has no next step", check.Cause)
		}
		cause := check.Cause
		if check.Fixable {
			cause += "*"
		}
		causes = append(causes, cause)
	}
	return causes, err
}

// wantFindings wants exactly these causes, in any order, apart from the warning about the published password.
func (s *sandbox) wantFindings(want ...string) {
	s.t.Helper()
	diagnosis, _, _ := s.try("diagnose", "--json")
	got := slices.DeleteFunc(must[[]string](s.t)(causesIn(diagnosis)), func(cause string) bool { return cause == "default-password" })
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		text, complaint, _ := s.try("diagnose")
		s.t.Fatalf("found %v, want %v, in:\n%s%s", got, want, text, complaint)
	}
}

func (s *sandbox) wantRepaired(causes ...string) {
	s.t.Helper()
	s.wantFindings(causes...)
	s.run("diagnose", "--fix")
	s.wantFindings()
}

// chat launches an entry with an empty environment, as the barest editor would, and makes a ticket.
func chat(t testing.TB, config, entryName, clientName, subject string) (id string, err error) {
	var file map[string]map[string]struct {
		Command string
		Args    []string
	}
	if err := json.Unmarshal([]byte(config), &file); err != nil {
		return "", err
	}
	entry, ok := file["servers"][entryName]
	if !ok {
		entry = file["mcpServers"][entryName]
	}
	command := exec.Command(entry.Command, entry.Args...)
	command.Env, command.Dir = []string{}, "/"
	client := startStdio(t, command)
	defer client.leave()
	if err := client.initializeAs(clientName); err != nil {
		return "", err
	}
	return client.createTicket(subject)
}

func (s *sandbox) chatThrough(file, entryName string) (id string) {
	s.t.Helper()
	return must[string](s.t)(chat(s.t, s.read(file), entryName, "test", "From chat"))
}
