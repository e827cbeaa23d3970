package assets

import (
	"fmt"
	"runtime/debug"
)

// Build is what the Go toolchain recorded in an executable.
type Build struct {
	// Commit and Day are empty for a build from outside a Git checkout.
	Commit, Day  string
	Modified     bool
	OS, Arch, Go string
	HasWindow    bool
}

// ThisBuild describes the running executable.
func ThisBuild() Build {
	info, _ := debug.ReadBuildInfo() // every build with modules has it
	return BuildOf(info)
}

// BuildOf describes any executable of this program.
func BuildOf(info *debug.BuildInfo) Build {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	return Build{
		Commit:    settings["vcs.revision"],
		Day:       fmt.Sprintf("%.10s", settings["vcs.time"]),
		Modified:  settings["vcs.modified"] == "true",
		OS:        settings["GOOS"],
		Arch:      settings["GOARCH"],
		Go:        info.GoVersion,
		HasWindow: settings["CGO_ENABLED"] == "1",
	}
}

// String is the build in a line, for a bug report.
func (b Build) String() string {
	kind := "static"
	if b.HasWindow {
		kind = "desktop"
	}
	return fmt.Sprintf("%s build for %s/%s, from %s, by %s", kind, b.OS, b.Arch, b.source(), b.Go)
}

func (b Build) source() string {
	if b.Commit == "" {
		return "outside a checkout"
	}
	source := fmt.Sprintf("commit %.12s of %s", b.Commit, b.Day)
	if b.Modified {
		source += " with changes"
	}
	return source
}
