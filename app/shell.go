package app

import (
	"context"
	"maps"
	"sync"

	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
)

// OpenedFromDesktop tells the app that its own variables may not be a terminal's. Call it before any other method.
func (a *App) OpenedFromDesktop() { a.fromDesktop = true }

// launchHost is the host for one job that launches entries. It asks the login shell when that is first needed, and
// only once. A later job asks again, as the user may have mended their profile. fault says why the shell gave no answer.
func (a *App) launchHost(ctx context.Context) (_ ideconfig.Host, fault func() error) {
	host, shell := a.host, a.host.Getenv("SHELL")
	var (
		mu      sync.Mutex
		lastErr error
	)
	fault = func() error {
		mu.Lock()
		defer mu.Unlock()
		return lastErr
	}
	if shell == "" || host.DesktopPath() == "" {
		return host, fault
	}
	host.LoginShell = sync.OnceValue(func() ideconfig.Environment {
		variables, err := runner.LoginShellVariables(ctx, shell, host.Home, host.DesktopPath())
		mu.Lock()
		defer mu.Unlock()
		lastErr = err
		return ideconfig.ParseEnvironment(variables)
	})
	if a.fromDesktop {
		host.Terminal = func() ideconfig.Environment {
			environment := a.host.TerminalEnvironment()
			maps.Copy(environment, host.LoginShell())
			return environment
		}
	}
	return host, fault
}
