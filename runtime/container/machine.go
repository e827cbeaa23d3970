package container

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// machine is where engines are looked for.
type machine struct {
	os, home string
	root     string // of the file system
	uid      int
	getenv   func(string) string
}

func thisMachine() machine {
	home, _ := os.UserHomeDir() // without one, only the system's engines are found
	return machine{os: runtime.GOOS, home: home, root: "/", uid: os.Getuid(), getenv: os.Getenv}
}

func (m machine) chosenHost() string { return strings.TrimSpace(m.getenv("DOCKER_HOST")) }

// program finds an engine's command, also where installers put it and a desktop program's PATH does not reach.
func (m machine) program(name string) string {
	folders := filepath.SplitList(m.getenv("PATH"))
	folders = append(folders, filepath.Join(m.home, ".docker/bin"), filepath.Join(m.home, ".rd/bin"))
	if name == "dockerd" {
		folders = append(folders, filepath.Join(m.root, "usr/sbin"))
	}
	if m.os == "darwin" {
		for _, folder := range []string{"usr/local/bin", "opt/homebrew/bin", "opt/podman/bin"} {
			folders = append(folders, filepath.Join(m.root, folder))
		}
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

func (m machine) isInstalled(p product) bool {
	switch {
	case filepath.IsAbs(p.marker):
		_, err := os.Stat(p.marker)
		return err == nil
	case p.marker != "":
		return m.program(p.marker) != ""
	case m.chosenHost() != "":
		return m.program("docker") != "" || m.program("podman") != ""
	}
	return false
}

type dockerContext struct {
	Name      string
	Endpoints struct{ Docker struct{ Host string } }
}

// dockerContexts reads the docker command's contexts, the current one first. Their faults are that command's to report.
func (m machine) dockerContexts() (contexts []dockerContext) {
	folder := cmp.Or(m.getenv("DOCKER_CONFIG"), filepath.Join(m.home, ".docker"))
	var config struct{ CurrentContext string }
	_ = readJSON(filepath.Join(folder, "config.json"), &config)
	current := cmp.Or(m.getenv("DOCKER_CONTEXT"), config.CurrentContext)

	metaFolder := filepath.Join(folder, "contexts", "meta")
	entries, _ := os.ReadDir(metaFolder)
	for _, entry := range entries {
		var found dockerContext
		if err := readJSON(filepath.Join(metaFolder, entry.Name(), "meta.json"), &found); err != nil {
			continue
		}
		if found.Name == current {
			contexts = slices.Insert(contexts, 0, found)
		} else {
			contexts = append(contexts, found)
		}
	}
	return contexts
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
