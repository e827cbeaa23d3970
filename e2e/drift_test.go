//go:build linux

package e2e

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func (s *sandbox) wantDrift(want string) {
	s.t.Helper()
	var status struct{ Drift json.RawMessage }
	check(s.t, json.Unmarshal([]byte(s.run("status", "--json")), &status))
	if got := must[[]string](s.t)(causesIn(`{"checks":` + cmp.Or(string(status.Drift), "[]") + `}`)); strings.Join(got, " ") != want {
		s.t.Fatalf("the drift is %v, want %q: %s", got, want, status.Drift)
	}
}

func TestTheTrayNoticesDriftAndRepairsIt(t *testing.T) {
	d, heard := newTrayDesktop(t)
	d.run("start")
	d.run("register", "--editor", "cursor", "--mode", "http")
	d.write(".bob/settings/mcp.json", `{"mcpServers": {"other": {"command": "/bin/sh", "args": ["-c", ": > `+d.path("launched")+`"]}}}`)
	d.launch()
	d.awaitMenu("Server running")
	calm := d.trayIcon()
	const outOfDate = "entry is out of date"
	repair := func(notice, cause, editor string) {
		t.Helper()
		d.awaitNotification(heard, notice)
		d.wantDrift(cause)
		eventually(t, "the icon to ask for attention", func() bool { return d.trayIcon() != calm })
		d.clickMenu("Repair")
		d.awaitMenu("Updated " + editor)
		eventually(t, "the icon to calm down", func() bool { return d.trayIcon() == calm })
		d.wantDrift("")
	}

	moved := freePort(t)
	d.write(cursorFile, strings.Replace(d.read(cursorFile), d.port, moved, 1))
	repair(outOfDate, "port-closed*", "Cursor")
	wantIn(t, d.read(cursorFile), ":"+d.port+"/mcp")

	var issued struct{ ID, Key string }
	check(t, json.Unmarshal([]byte(d.run("keys", "issue", "editors", "--json")), &issued))
	d.run("config", "api-key", issued.Key)
	d.run("register", "--editor", "cursor", "--mode", "http")
	d.wantDrift("")
	d.run("keys", "revoke", issued.ID)
	repair(outOfDate, "unauthorized*", "Cursor")
	if strings.Contains(d.read(cursorFile), issued.Key) {
		t.Error("the revoked key is still in the file")
	}
	d.wantFindings()

	d.run("register", "--editor", "cline")
	sound := d.read(clineFile)
	d.write(clineFile, strings.Replace(sound, d.program, "/gone/mcpdesk", 1))
	repair(outOfDate, "stale-path*", "Cline")
	d.write(clineFile, "\ufeff"+sound)
	repair("starts with a byte order mark", "config-bom*", "Cline")
	if d.read(clineFile) != sound {
		t.Errorf("after the repairs the file is %s", d.read(clineFile))
	}

	d.write(clineFile, sound+"}")
	d.awaitMenu("Cline: The config file cannot be read")
	d.awaitMenu("Open cline")
	d.wantDrift("config-syntax")
	if _, err := os.Stat(d.path("launched")); err == nil {
		t.Error("another server was launched")
	}

	d.clickMenu("A wrong key")
	d.awaitMenu("The lesson's diagnosis found unauthorized.")
}

func TestDriftFollowsTheSettings(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.run("config", "api-key", "generate")
	s.run("register", "--editor", "cursor,claude-desktop", "--mode", "http")
	s.wantDrift("")
	s.run("config", "api-key", "generate")
	s.wantDrift("unauthorized*")
	s.run("config", "port", freePort(t))
	s.wantDrift("port-closed* port-closed*")
}

func TestEachLessonShowsItsCauseAndTouchesNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	s.write(cursorFile, "{}")
	temporary := t.TempDir()
	s.env = append(s.env, "TMPDIR="+temporary)
	listing := func() string {
		return string(must[[]byte](t)(exec.Command("find", s.home, temporary, "-mindepth", "1", "-printf", "%p %T@\n").Output()))
	}
	before := listing()
	for id, want := range map[string]string{
		"zero-tools":   "zero-tools",
		"stdout-noise": "stdout-noise",
		"laptop-path":  "container-host-path",
		"rotated-host": "dns-failed",
		"wrong-key":    "unauthorized",
	} {
		wantIn(t, s.run("lessons"), id)
		var shown struct{ Findings []struct{ Cause string } }
		check(t, json.Unmarshal([]byte(s.run("lessons", id, "--json")), &shown))
		if len(shown.Findings) != 1 || shown.Findings[0].Cause != want {
			t.Errorf("%s found %v, want %s", id, shown.Findings, want)
		}
	}
	if after := listing(); after != before {
		t.Errorf("the files were\n%s\nand are\n%s", before, after)
	}
}
