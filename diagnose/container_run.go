package diagnose

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// containerRun is an entry's `docker run` or `podman run`, taken apart.
type containerRun struct {
	at          int // of "run" in the arguments
	interactive bool
	terminalAt  int      // of the option that asks for a terminal; 0 if there is none
	variables   []string // the names of those that the container gets
	mounts      []string // as paths inside the container
	handed      []string // the variables and arguments that the server gets
}

var (
	// runSwitches are the options that take no value. The first other word that is not a value is the image.
	runSwitches = strings.Fields(`--detach --disable-content-trust --env-host --http-proxy --init --interactive --no-healthcheck --no-hostname --no-hosts
		--oom-kill-disable --passwd --privileged --publish-all --quiet --read-only --read-only-tmpfs --replace --rm --rmi --rootfs --sig-proxy
		--tls-verify --tty --unsetenv-all --use-api-socket`)
	shortSwitches = regexp.MustCompile(`^-[ditPq]*`)
	mountTarget   = regexp.MustCompile(`(?:^|,)(?:target|dst|destination)=([^,]*)`)
	driveLetter   = regexp.MustCompile(`^[A-Za-z]:[\\/]`)
)

func readContainerRun(entry ideconfig.Entry) (run containerRun, ok bool) {
	run.at = slices.Index(entry.Args, "run")
	if !slices.Contains([]string{"docker", "podman"}, ideconfig.ProgramName(entry.Command)) || run.at < 0 ||
		slices.ContainsFunc(entry.Args[:run.at], func(arg string) bool { return slices.Contains([]string{"compose", "exec", "mcp"}, arg) }) {
		return run, false
	}
	rest := entry.Args[run.at+1:]
	for ; len(rest) > 0 && strings.HasPrefix(rest[0], "-"); rest = rest[1:] {
		option, value, hasValue := strings.Cut(rest[0], "=")
		if option == "--tty" && value != "false" || strings.Contains(shortSwitches.FindString(option), "t") {
			run.terminalAt = len(entry.Args) - len(rest)
		}
		if !strings.HasPrefix(option, "--") { // as in -it, -e and -eNAME=1
			switches := shortSwitches.FindString(option)
			run.interactive = run.interactive || strings.Contains(switches, "i")
			if switches == option {
				continue
			}
			option, value = "-"+option[len(switches):][:1], strings.TrimPrefix(rest[0][len(switches)+1:], "=")
			hasValue = value != ""
		}
		if !hasValue && !slices.Contains(runSwitches, option) && len(rest) > 1 {
			rest = rest[1:]
			value = rest[0]
		}
		run.note(option, value, entry.Env)
	}
	if len(rest) > 0 {
		run.handed = append(run.handed, rest[1:]...)
	}
	return run, true
}

func (run *containerRun) note(option, value string, env map[string]string) {
	switch option {
	case "--interactive":
		run.interactive = value != "false"
	case "-e", "--env":
		run.handed = append(run.handed, value, env[value]) // a bare name passes the entry's own variable on
		name, _, _ := strings.Cut(value, "=")
		run.variables = append(run.variables, name)
	case "--env-host":
		run.variables = slices.AppendSeq(run.variables, maps.Keys(env))
	case "-v", "--volume":
		parts := strings.Split(driveLetter.ReplaceAllString(strings.ReplaceAll(value, "${env:", "${"), "/"), ":")
		run.mounts = append(run.mounts, parts[min(1, len(parts)-1)])
	case "--mount":
		if found := mountTarget.FindStringSubmatch(value); found != nil {
			run.mounts = append(run.mounts, found[1])
		}
	}
}

// checkContainerRun finds the faults that show in any entry that runs a container.
func (r *run) checkContainerRun(entry ideconfig.Entry, in string) *Check {
	run, isRun := readContainerRun(entry)
	if !isRun {
		return nil
	}
	if !run.interactive {
		mended := ideconfig.Server{Name: entry.Name, Command: entry.Command, Args: slices.DeleteFunc(
			slices.Insert(slices.Clone(entry.Args), run.at+1, "-i"), func(arg string) bool { return arg == "--interactive=false" })}
		return new(fail(causeNoStdin, in+" runs a container without -i, so its server gets no input and leaves at once.", "Add -i after run.").
			mendedBy(rewrite("Add -i", entry, mended)))
	}
	if run.terminalAt > 0 {
		detail := in + " asks for a terminal with -t. An editor has none to give, and one would garble the messages."
		return new(fail(causeContainerTTY, detail, "Use -i without -t.").
			mendedBy(rewrite("Remove -t", entry, withoutTerminal(entry, run.terminalAt))))
	}
	for _, handed := range run.handed {
		path := handed[strings.Index(handed, "=")+1:]
		if r.isHostPath(path, entry) && !slices.ContainsFunc(run.mounts, func(mount string) bool { return isWithin(path, mount) }) {
			return new(fail(causeHostPath, in+" hands "+redact.Text(path)+" to a container. That is a path on this machine, and means nothing in there.",
				"Mount the folder with -v FOLDER:/work, and give the path under /work."))
		}
	}
	return nil
}

func withoutTerminal(entry ideconfig.Entry, at int) ideconfig.Server {
	args := slices.Clone(entry.Args)
	switches := shortSwitches.FindString(args[at])
	args[at] = strings.ReplaceAll(switches, "t", "") + args[at][len(switches):]
	if args[at] == "-" || strings.HasPrefix(args[at], "--tty") {
		args = slices.Delete(args, at, at+1)
	}
	return ideconfig.Server{Name: entry.Name, Command: entry.Command, Args: args}
}

// enginesOwn are variables that the engine's client reads, and that are not meant for the container.
var enginesOwn = regexp.MustCompile(`(?i)^(?:(?:DOCKER|PODMAN|CONTAINERS?|REGISTRY|XDG|SSH|DBUS)_\w+|PATH|HOME|TMPDIR|\w+_PROXY)$`)

// doubtContainerVariables finds variables that reach only the engine's client.
func doubtContainerVariables(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	run, isRun := readContainerRun(entry)
	if !isRun {
		return nil
	}
	var names, options []string
	for _, name := range slices.Sorted(maps.Keys(filled.Env)) {
		isMentioned := slices.ContainsFunc(entry.Args, func(arg string) bool { return strings.Contains(arg, "${"+name) || strings.Contains(arg, "$"+name) })
		if !slices.Contains(run.variables, name) && !enginesOwn.MatchString(name) && !isMentioned {
			names, options = append(names, name), append(options, "-e", name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	mended := ideconfig.Server{Name: entry.Name, Command: entry.Command, Args: slices.Insert(slices.Clone(entry.Args), run.at+1, options...)}
	detail := fmt.Sprintf("%s sets %s for %s, and a container gets only the variables that -e names.",
		subjectOf(entry), strings.Join(names, ", "), ideconfig.ProgramName(entry.Command))
	check := warn(causeContainerVariable, detail, "Add "+strings.Join(options, " ")+" after run.").mendedBy(rewrite("Add -e", entry, mended))
	return doubted("container-variables", "Variables reach the container", check, failedStart)
}

// isHostPath goes only by what no image would have: /home/node or /root may well be the container's own.
func (r *run) isHostPath(path string, entry ideconfig.Entry) bool {
	if driveLetter.MatchString(path) || slices.ContainsFunc([]string{"/Users", "${workspaceFolder}", "${userHome}"}, func(folder string) bool { return isWithin(path, folder) }) {
		return true
	}
	_, err := os.Stat(filepath.Dir(path))
	return err == nil && slices.ContainsFunc([]string{r.Host.Home, r.Project, entry.File.Project}, func(folder string) bool {
		return len(folder) > 1 && folder != "/root" && isWithin(path, folder)
	})
}

// labelled marks the container that a launch runs. Killing the engine's client would leave it running; sweep ends it.
func labelled(target probe.Target) (_ probe.Target, sweep func()) {
	run, isRun := readContainerRun(ideconfig.Entry{Server: ideconfig.Server{Command: target.Command, Args: target.Args}})
	if !isRun || !target.Foreign {
		return target, func() {}
	}
	label, options := "mcpdesk.probe="+rand.Text(), target.Args[:run.at:run.at]
	target.Args = slices.Insert(slices.Clone(target.Args), run.at+1, "--label", label)
	return target, func() {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		engine := func(args ...string) []string {
			command := exec.CommandContext(ctx, target.Command, append(options, args...)...)
			command.Env, command.Dir, command.WaitDelay = target.Env, target.Dir, time.Second
			output, _ := command.Output() // an engine that does not answer has started nothing
			return strings.Fields(string(output))
		}
		for _, id := range engine("ps", "--quiet", "--filter", "label="+label) {
			engine("kill", id)
		}
	}
}

func isWithin(path, folder string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}
