//go:build linux

package e2e

import (
	"slices"
	"strings"
	"time"
)

func vscodeFlags(s *sandbox) []string { return []string{"--user-data-dir", s.path(".config/Code")} }

// prepareVSCode puts the variables in the shell's profile, which is where a desktop editor gets them.
func prepareVSCode(s *sandbox, _ configFiles) {
	if isFile(s.bin + "/code-server") {
		return
	}
	s.env = append(s.env, "SHELL=/bin/sh")
	s.write(".profile", "export "+strings.Join(terminalVariables, " ")+" "+variableFile)
	s.lendCodeServer()
	s.installExtension("e2e/testdata/starter", vscodeFlags(s)...)
}

// startServersInVSCode opens the project with an extension that starts every server.
func startServersInVSCode(r *recorder) string {
	desktop := *r.sandbox
	desktop.env = slices.DeleteFunc(slices.Clone(r.env), func(variable string) bool { return slices.Contains(terminalVariables, variable) })
	b, kill := desktop.openCodeServer("/?folder="+r.path("project"), append(vscodeFlags(r.sandbox), "--disable-workspace-trust")...)
	defer kill()
	defer b.close()

	// The editor does not say when it has tried them all. So it gets time for those that were reached last, and then for any others.
	r.awaitLastReached(time.Minute)
	time.Sleep(4 * time.Second)
	return ""
}
