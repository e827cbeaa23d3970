package diagnose

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/redact"
)

// checkContainerRun finds the faults that show in any entry that runs a container.
func (i inspector) checkContainerRun(entry ideconfig.Entry) *Check {
	run, isRun := launch.ReadContainerRun(entry.Server)
	switch {
	case !isRun:
		return nil
	case !run.Interactive:
		args := slices.Insert(slices.Clone(entry.Args), run.RunAt+1, "-i")
		args = slices.DeleteFunc(args, func(arg string) bool { return arg == "--interactive=false" })
		detail := SubjectOf(entry) + " runs a container without -i, so its server gets no input and leaves at once."
		return new(Failed(causeNoStdin, detail, "Add -i after run.").MendedBy(withArgs("Add -i", entry, args)))
	case run.TerminalAt > 0:
		detail := SubjectOf(entry) + " asks for a terminal with -t. An editor has none to give, and one would garble the messages."
		repair := withArgs("Remove -t", entry, run.WithoutTerminal(entry.Args))
		return new(Failed(causeContainerTTY, detail, "Use -i without -t.").MendedBy(repair))
	}
	for _, handed := range run.Handed {
		path := handed[strings.Index(handed, "=")+1:]
		if i.isHostPath(path, entry) && !isWithinAny(path, run.Mounts...) {
			detail := SubjectOf(entry) + " hands " + redact.Text(path) + " to a container. " +
				"That is a path on this machine, and means nothing in there."
			return new(Failed(causeHostPath, detail, "Mount the folder with -v FOLDER:/work, and give the path under /work."))
		}
	}
	return nil
}

func withArgs(label string, entry ideconfig.Entry, args []string) Repair {
	return Rewriting(label, entry, ideconfig.Server{Name: entry.Name, Command: entry.Command, Args: args})
}

// enginesOwn are variables that the engine's client reads, and that are not meant for the container.
var enginesOwn = regexp.MustCompile(`(?i)^(?:(?:DOCKER|PODMAN|CONTAINERS?|REGISTRY|XDG|SSH|DBUS)_\w+|PATH|HOME|TMPDIR|\w+_PROXY)$`)

// doubtContainerVariables finds variables that reach only the engine's client.
func doubtContainerVariables(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	run, isRun := launch.ReadContainerRun(entry.Server)
	if !isRun {
		return nil
	}
	var names, options []string
	for _, name := range slices.Sorted(maps.Keys(filled.Env)) {
		isMentioned := slices.ContainsFunc(entry.Args, func(arg string) bool {
			return strings.Contains(arg, "${"+name) || strings.Contains(arg, "$"+name)
		})
		if !slices.Contains(run.Variables, name) && !enginesOwn.MatchString(name) && !isMentioned {
			names = append(names, name)
			options = append(options, "-e", name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	repair := withArgs("Add -e", entry, slices.Insert(slices.Clone(entry.Args), run.RunAt+1, options...))
	detail := fmt.Sprintf("%s sets %s for %s, and a container gets only the variables that -e names.",
		SubjectOf(entry), strings.Join(names, ", "), ideconfig.ProgramName(entry.Command))
	check := Warned(causeContainerVariable, detail, "Add "+strings.Join(options, " ")+" after run.").MendedBy(repair)
	return doubted("container-variables", "Variables reach the container", check, failedStart)
}

// isHostPath goes only by what no image would have: /home/node or /root may well be the container's own.
func (i inspector) isHostPath(path string, entry ideconfig.Entry) bool {
	if launch.DriveLetter.MatchString(path) || isWithinAny(path, "/Users", "${workspaceFolder}", "${userHome}") {
		return true
	}
	_, err := os.Stat(filepath.Dir(path))
	return err == nil && slices.ContainsFunc([]string{i.host.Home, i.project, entry.File.Project}, func(folder string) bool {
		return len(folder) > 1 && folder != "/root" && isWithinAny(path, folder)
	})
}

func isWithinAny(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
	})
}
