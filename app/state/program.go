package state

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/ideconfig"
)

// Program is MCP Desk's own executable.
type Program struct {
	home  Home
	paths func() (programPaths, error)
}

type programPaths struct{ running, lasting string }

// NewProgram looks for the executable when that is first needed.
func NewProgram(home Home) Program {
	return Program{home: home, paths: sync.OnceValues(func() (programPaths, error) { return findProgram(home) })}
}

// Running is the file that this process runs. For a package's window, it is the command beside that file.
func (p Program) Running() (string, error) {
	paths, err := p.paths()
	return paths.running, err
}

// Command is what an editor's entry runs for one of our commands. Install must be called before such an entry is written.
func (p Program) Command(args ...string) ideconfig.Server {
	paths, _ := p.paths() // Install reports it
	return ideconfig.Server{Command: paths.lasting, Args: slices.Concat(args, p.home.Flag())}
}

func findProgram(home Home) (programPaths, error) {
	running, err := os.Executable()
	if err != nil {
		return programPaths{}, fmt.Errorf("cannot find this program's own file: %w", err)
	}
	running = commandFor(running, home.Host.OS)
	name := commandName(home.Host.OS)
	if isFleeting(running, home.Host.Getenv("GOCACHE")) {
		return programPaths{running: running, lasting: home.Path("bin", name)}, nil
	}
	// A package manager's link outlasts an upgrade; the versioned file behind it does not.
	for _, candidate := range []string{name, os.Args[0]} {
		if link, err := exec.LookPath(candidate); err == nil && filepath.IsAbs(link) && sameFile(link, running) {
			return programPaths{running: link, lasting: link}, nil
		}
	}
	return programPaths{running: running, lasting: running}, nil
}

// isFleeting recognises `go run`'s folders, and the mounts of an AppImage, a disk image or a quarantined Mac app.
func isFleeting(path, goCache string) bool {
	path = filepath.ToSlash(path)
	isPartOfPath := func(part string) bool { return strings.Contains(path, part) }
	isInCache := goCache != "" && strings.HasPrefix(path, filepath.ToSlash(goCache)+"/")
	return isInCache || strings.HasPrefix(path, "/Volumes/") ||
		slices.ContainsFunc([]string{"/go-build", "/.mount_", "/AppTranslocation/"}, isPartOfPath)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Install makes sure that the path which editors are given holds this very program, and returns it.
func (p Program) Install() (string, error) {
	paths, err := p.paths()
	if err != nil || paths.running == paths.lasting {
		return paths.lasting, err
	}
	content, err := os.ReadFile(paths.running)
	if err != nil {
		return "", err
	}
	if copied, err := os.ReadFile(paths.lasting); err == nil && bytes.Equal(content, copied) {
		return paths.lasting, nil
	}
	err = os.MkdirAll(filepath.Dir(paths.lasting), 0o700)
	if err == nil {
		err = atomicwriter.WriteFile(paths.lasting, content, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("this program runs from a temporary place, and cannot copy itself to %s: %w", paths.lasting, err)
	}
	return paths.lasting, nil
}
