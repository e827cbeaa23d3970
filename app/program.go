package app

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/moby/sys/atomicwriter"
)

// program is this executable: the file that runs, and the path to give to editors.
type program struct{ running, lasting string }

func (a *App) findProgram() (program, error) {
	running, err := os.Executable()
	if err != nil {
		return program{}, fmt.Errorf("cannot find this program's own file: %w", err)
	}
	name := "mcpdesk"
	if a.host.OS == "windows" {
		// Editors need the console program, which lies beside the windowed one.
		name += ".exe"
		if console, err := exec.LookPath(filepath.Join(filepath.Dir(running), name)); err == nil {
			running = console
		}
	}
	if isFleeting(running, a.host.Getenv("GOCACHE")) {
		return program{running: running, lasting: filepath.Join(a.home, "bin", name)}, nil
	}
	// A package manager's link outlasts an upgrade; the versioned file behind it does not.
	for _, candidate := range []string{name, os.Args[0]} {
		if link, err := exec.LookPath(candidate); err == nil && filepath.IsAbs(link) && sameFile(link, running) {
			return program{running: link, lasting: link}, nil
		}
	}
	return program{running: running, lasting: running}, nil
}

// isFleeting recognises `go run`'s folders, and the mounts of an AppImage, a disk image or a quarantined Mac app.
func isFleeting(path, goCache string) bool {
	path = filepath.ToSlash(path)
	return strings.Contains(path, "/go-build") || strings.Contains(path, "/.mount_") || strings.Contains(path, "/AppTranslocation/") ||
		strings.HasPrefix(path, "/Volumes/") || goCache != "" && strings.HasPrefix(path, filepath.ToSlash(goCache)+"/")
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// installProgram makes sure that the lasting path holds this very program, and returns it.
func (a *App) installProgram() (string, error) {
	p, err := a.program()
	if err != nil || p.running == p.lasting {
		return p.lasting, err
	}
	ours, err := os.ReadFile(p.running)
	if err != nil {
		return "", err
	}
	if copied, err := os.ReadFile(p.lasting); err == nil && bytes.Equal(ours, copied) {
		return p.lasting, nil
	}
	if err = os.MkdirAll(filepath.Dir(p.lasting), 0o700); err == nil {
		err = atomicwriter.WriteFile(p.lasting, ours, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("this program runs from a temporary place, and cannot copy itself to %s: %w", p.lasting, err)
	}
	return p.lasting, nil
}
