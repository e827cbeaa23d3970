//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestKilledWritersLoseNoAcknowledgedTicket(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.env = append(s.env, "RATE_LIMIT_ENABLED=0")
	var clients []*stdioClient
	for range 4 {
		clients = append(clients, startStdio(t, s.command(s.program, "serve", "--stdio")))
	}

	var acknowledged sync.Map // id → subject
	var killing atomic.Bool
	counts := make([]atomic.Int64, len(clients))
	var writers sync.WaitGroup
	for i, client := range clients {
		writers.Go(func() {
			err := client.initialize()
			for {
				id, subject := "", fmt.Sprintf("writer %d ticket %d", i, counts[i].Load())
				if err == nil {
					id, err = client.createTicket(subject)
				}
				if err != nil {
					if !killing.Load() {
						t.Errorf("writer %d: %v", i, err)
					}
					return
				}
				if _, doubled := acknowledged.LoadOrStore(id, subject); doubled {
					t.Errorf("%s was given out twice", id)
				}
				counts[i].Add(1)
			}
		})
	}
	for i := range counts {
		eventually(t, "every writer to get its turns", func() bool { return counts[i].Load() >= 25 || t.Failed() })
	}
	killing.Store(true)
	for _, client := range clients {
		check(t, client.process.Process.Kill())
	}
	writers.Wait()

	stored := storedSubjects(s)
	for id, subject := range acknowledged.Range {
		if stored[subject.(string)] != id {
			t.Errorf("%s (%s) was acknowledged, and is stored as %q", id, subject, stored[subject.(string)])
		}
	}
}

// storedSubjects maps each ticket's subject to its id, and fails if a subject is there twice.
func storedSubjects(s *sandbox) map[string]string {
	s.run("start")
	stored := map[string]string{}
	cursor := ""
	for {
		var page struct {
			Tickets []struct{ ID, Subject string }
			Next    string `json:"next_cursor"`
		}
		check(s.t, json.Unmarshal([]byte(s.run("tickets", "--json", "--cursor", cursor)), &page))
		for _, ticket := range page.Tickets {
			if stored[ticket.Subject] != "" {
				s.t.Errorf("%q is stored twice", ticket.Subject)
			}
			stored[ticket.Subject] = ticket.ID
		}
		cursor = page.Next
		if cursor == "" {
			return stored
		}
	}
}

func TestFullDiskLeavesTheFileAlone(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.lend("mount", "cat", "ls")
	s.installEditors()
	unshare := need(t, "unshare")
	if output, err := exec.Command(unshare, "--map-root-user", "--mount", "true").CombinedOutput(); err != nil {
		missing(t, "a small disk cannot be mounted here: "+string(output))
	}
	// The file's one page fills the disk.
	output := must[[]byte](t)(s.command(unshare, "--map-root-user", "--mount", "/bin/sh", "-c", `
		mount -t tmpfs -o size=1 tmpfs .cursor && echo '{"mine": true}' > .cursor/mcp.json || exit
		"$0" register 2>&1
		echo "status $?: $(ls -A .cursor) $(cat .cursor/mcp.json)"`, s.program).CombinedOutput())

	for _, want := range []string{
		".cursor/mcp.json: no space left on device. The disk is full",
		`status 1: mcp.json {"mine": true}`,
		"VS Code: added",
		"Cline: added",
	} {
		if !strings.Contains(string(output), want) {
			t.Errorf("want %q in:\n%s", want, output)
		}
	}
}
