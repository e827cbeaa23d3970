package launch

import (
	"context"
	"crypto/rand"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
)

// ContainerRun is a `docker run` or `podman run`, taken apart.
type ContainerRun struct {
	// RunAt is the position of "run" in the arguments.
	RunAt       int
	Interactive bool
	// TerminalAt is the position of the option that asks for a terminal, or 0.
	TerminalAt int
	// Variables are the names of those that the container gets.
	Variables []string
	// Mounts are paths inside the container.
	Mounts []string
	// Handed are the variables and arguments that the server gets.
	Handed []string
}

var (
	// runSwitches are the options that take no value. The first other word that is not a value is the image.
	runSwitches = strings.Fields(`
		--detach --disable-content-trust --env-host --http-proxy --init --interactive --no-healthcheck --no-hostname --no-hosts
		--oom-kill-disable --passwd --privileged --publish-all --quiet --read-only --read-only-tmpfs --replace --rm --rmi --rootfs
		--sig-proxy --tls-verify --tty --unsetenv-all --use-api-socket`)
	shortSwitches = regexp.MustCompile(`^-[ditPq]*`)
	mountTarget   = regexp.MustCompile(`(?:^|,)(?:target|dst|destination)=([^,]*)`)
	// DriveLetter is the start of a full path on Windows.
	DriveLetter = regexp.MustCompile(`^[A-Za-z]:[\\/]`)
)

// ReadContainerRun reports false for a server that does not run a container.
func ReadContainerRun(server ideconfig.Server) (run ContainerRun, isRun bool) {
	run.RunAt = slices.Index(server.Args, "run")
	program := ideconfig.ProgramName(server.Command)
	isOtherCommand := func(arg string) bool { return arg == "compose" || arg == "exec" || arg == "mcp" }
	if program != "docker" && program != "podman" || run.RunAt < 0 || slices.ContainsFunc(server.Args[:run.RunAt], isOtherCommand) {
		return run, false
	}
	at := run.RunAt + 1
	for ; at < len(server.Args) && strings.HasPrefix(server.Args[at], "-"); at++ {
		option, value, hasValue := run.readOption(server.Args[at], at)
		if option != "" && !hasValue && !slices.Contains(runSwitches, option) && at+1 < len(server.Args) {
			at++
			value = server.Args[at]
		}
		run.note(option, value, server.Env)
	}
	if at < len(server.Args) {
		run.Handed = append(run.Handed, server.Args[at+1:]...) // after the image
	}
	return run, true
}

// readOption notes the short switches in a word such as -it or -ieNAME=1. The option is empty if it has nothing else.
func (run *ContainerRun) readOption(word string, at int) (option, value string, hasValue bool) {
	option, value, hasValue = strings.Cut(word, "=")
	switches := shortSwitches.FindString(option)
	if option == "--tty" && value != "false" || strings.Contains(switches, "t") {
		run.TerminalAt = at
	}
	if strings.HasPrefix(option, "--") {
		return option, value, hasValue
	}
	run.Interactive = run.Interactive || strings.Contains(switches, "i")
	if switches == option {
		return "", "", false
	}
	rest := word[len(switches):]
	value = strings.TrimPrefix(rest[1:], "=")
	return "-" + rest[:1], value, value != ""
}

func (run *ContainerRun) note(option, value string, env map[string]string) {
	switch option {
	case "--interactive":
		run.Interactive = value != "false"
	case "-e", "--env":
		run.Handed = append(run.Handed, value, env[value]) // a bare name passes the entry's own variable on
		name, _, _ := strings.Cut(value, "=")
		run.Variables = append(run.Variables, name)
	case "--env-host":
		run.Variables = slices.AppendSeq(run.Variables, maps.Keys(env))
	case "-v", "--volume":
		withoutOtherColons := DriveLetter.ReplaceAllString(strings.ReplaceAll(value, "${env:", "${"), "/")
		parts := strings.Split(withoutOtherColons, ":")
		run.Mounts = append(run.Mounts, parts[min(1, len(parts)-1)])
	case "--mount":
		if found := mountTarget.FindStringSubmatch(value); found != nil {
			run.Mounts = append(run.Mounts, found[1])
		}
	}
}

// WithoutTerminal is the run's arguments, less the option that asks for a terminal.
func (run ContainerRun) WithoutTerminal(args []string) []string {
	args, at := slices.Clone(args), run.TerminalAt
	switches := shortSwitches.FindString(args[at])
	args[at] = strings.ReplaceAll(switches, "t", "") + args[at][len(switches):]
	if args[at] == "-" || strings.HasPrefix(args[at], "--tty") {
		return slices.Delete(args, at, at+1)
	}
	return args
}

// labelContainer marks the container that a command runs. Killing the engine's client would leave it running; end ends it.
func labelContainer(command Command) (_ Command, end func()) {
	run, isRun := ReadContainerRun(ideconfig.Server{Command: command.Program, Args: command.Args})
	if !isRun || !command.Foreign {
		return command, func() {}
	}
	label := "mcpdesk.probe=" + rand.Text()
	engineOptions := command.Args[:run.RunAt]
	command.Args = slices.Insert(slices.Clone(command.Args), run.RunAt+1, "--label", label)
	return command, func() {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		askEngine := func(args ...string) []string {
			engine := exec.CommandContext(ctx, command.Program, slices.Concat(engineOptions, args)...)
			engine.Env, engine.Dir = command.Env, command.Dir
			engine.WaitDelay = time.Second
			output, _ := engine.Output() // an engine that does not answer has started nothing
			return strings.Fields(string(output))
		}
		for _, id := range askEngine("ps", "--quiet", "--filter", "label="+label) {
			askEngine("kill", id)
		}
	}
}
