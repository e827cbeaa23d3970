package workbench

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/app/usage"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/wire"
)

var transports = []string{"stdio", "http", "sse"}

// Walkthrough exercises the showcase: over one transport, or all. With an address, it is the one that runs there.
func (s Service) Walkthrough(ctx context.Context, transport, address string) (suite.Grid, error) {
	transport = strings.ToLower(strings.TrimSpace(transport))
	address = strings.TrimSpace(address)
	program, err := s.Program.Running()
	switch {
	case err != nil:
		return suite.Grid{}, err
	case transport != "" && !slices.Contains(transports, transport):
		return suite.Grid{}, usage.Errorf("unknown transport %q: choose from %s", transport, strings.Join(transports, ", "))
	case transport == "stdio" && address != "":
		return suite.Grid{}, usage.Errorf("a URL has no stdio: choose http or sse")
	}

	child := wire.Target{Command: program, Args: []string{"serve", "--showcase", "--home", s.Home.Dir}, Env: launch.PlainEnvironment()}
	var ways []suite.Way
	if address == "" {
		ways = append(ways, suite.Way{Transport: "stdio", Target: child})
	}
	if address == "" && transport != "stdio" {
		var stop func()
		if address, stop, err = startShowcase(ctx, child); err != nil {
			return suite.Grid{}, err
		}
		defer stop()
	}
	ways = append(ways, httpWays(address)...)
	return suite.Walk(ctx, slices.DeleteFunc(ways, func(way suite.Way) bool { return transport != "" && way.Transport != transport }))
}

func httpWays(address string) []suite.Way {
	for _, ending := range []string{"/", "/mcp", "/sse"} {
		address = strings.TrimSuffix(address, ending)
	}
	return []suite.Way{
		{Transport: "http", Target: wire.Target{URL: address + "/mcp"}},
		{Transport: "sse", Target: wire.Target{URL: address + "/sse", SSE: true}},
	}
}

var listeningAt = regexp.MustCompile(`url=(http://\S+)`)

// startShowcase runs the child over HTTP, on a port that it chooses and names in the first line of its log.
func startShowcase(ctx context.Context, child wire.Target) (address string, stop func(), _ error) {
	ctx, cancel := context.WithCancel(ctx)
	args := slices.Concat(child.Args, []string{"--http", "--host", loopback.Address, "--port", "0"})
	command := exec.CommandContext(ctx, child.Command, args...)
	command.Env = child.Env
	log, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		cancel()
		return "", nil, err
	}
	stop = func() {
		cancel()
		_ = command.Wait() // it has been killed
	}
	first, _ := bufio.NewReader(log).ReadString('\n') // judged by what it says
	found := listeningAt.FindStringSubmatch(first)
	if found == nil {
		stop()
		return "", nil, fmt.Errorf("the showcase did not start: %s", first)
	}
	go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the process
	return found[1], stop, nil
}
