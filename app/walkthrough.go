package app

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/diagnose/probe"
	"mcpdesk/diagnose/suite"
	runner "mcpdesk/runtime"
)

var transports = []string{"stdio", "http", "sse"}

// Walkthrough exercises the showcase: over one transport, or all. With an address, it is the one that runs there.
func (a *App) Walkthrough(ctx context.Context, transport, address string) (suite.Grid, error) {
	program, err := a.program()
	transport, address = strings.ToLower(strings.TrimSpace(transport)), strings.TrimSpace(address)
	switch {
	case err != nil:
		return suite.Grid{}, err
	case transport != "" && !slices.Contains(transports, transport):
		return suite.Grid{}, Usagef("unknown transport %q: choose from %s", transport, strings.Join(transports, ", "))
	case transport == "stdio" && address != "":
		return suite.Grid{}, Usagef("a URL has no stdio: choose http or sse")
	}
	child := probe.Target{Command: program.running, Args: []string{"serve", "--showcase", "--home", a.home}, Env: runner.PlainEnvironment()}
	var ways []suite.Way
	if address == "" && (transport == "" || transport == "stdio") {
		ways = append(ways, suite.Way{Transport: "stdio", Target: child})
	}
	if address == "" && transport != "stdio" {
		var stop func()
		if address, stop, err = startShowcase(ctx, child); err != nil {
			return suite.Grid{}, err
		}
		defer stop()
	}
	base := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(address, "/"), "/mcp"), "/sse")
	for _, way := range []suite.Way{{Transport: "http", Target: probe.Target{URL: base + "/mcp"}}, {Transport: "sse", Target: probe.Target{URL: base + "/sse", SSE: true}}} {
		if transport == "" || transport == way.Transport {
			ways = append(ways, way)
		}
	}
	return suite.Walk(ctx, ways)
}

var listeningAt = regexp.MustCompile(`url=(http://\S+)`)

func startShowcase(ctx context.Context, child probe.Target) (address string, stop func(), _ error) {
	ctx, cancel := context.WithCancel(ctx)
	command := exec.CommandContext(ctx, child.Command, slices.Concat(child.Args, []string{"--http", "--host", runner.Loopback, "--port", "0"})...)
	command.Env = child.Env
	log, err := command.StderrPipe()
	if err = cmp.Or(err, command.Start()); err != nil {
		cancel()
		return "", nil, err
	}
	stop = func() {
		cancel()
		_ = command.Wait() // it has been killed
	}
	first, _ := bufio.NewReader(log).ReadString('\n') // judged by what it says
	if found := listeningAt.FindStringSubmatch(first); found != nil {
		go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the process
		return found[1], stop, nil
	}
	stop()
	return "", nil, fmt.Errorf("the showcase did not start: %s", first)
}
