// Package state is MCP Desk's home folder: the settings, the secrets, and the lasting copy of the program.
// It remembers nothing that it could read, so any number of processes may use one home at once.
package state

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"

	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/launch"
)

// Home is the folder that holds MCP Desk's own files, and the machine that it is on.
type Home struct {
	Dir  string
	Host ideconfig.Host
	// Changed is sent after every change that this process makes, so that its watch looks again at once.
	Changed Signal
	// FromDesktop is set in the window and the tray, whose own variables may not be a terminal's.
	FromDesktop bool
}

// FindHome takes dir, or else MCPDESK_HOME, or else the default. It writes nothing.
func FindHome(dir string) (Home, error) {
	userHome, _ := os.UserHomeDir() // an editor may start us with no environment at all
	if userHome == "" {
		userHome = accountHome()
	}
	dir = cmp.Or(dir, os.Getenv("MCPDESK_HOME"))
	if dir == "" && userHome == "" {
		return Home{}, errors.New("this user has no home folder: pass --home, or set MCPDESK_HOME")
	}
	home := Home{Host: ideconfig.ThisHost(userHome), Changed: NewSignal()}
	var err error
	home.Dir, err = home.absolute(cmp.Or(dir, defaultHome(home.Host)))
	return home, err
}

func accountHome() string {
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.HomeDir
}

func defaultHome(host ideconfig.Host) string { return filepath.Join(host.ConfigDir(), "mcpdesk") }

// Path is a file in the home folder.
func (h Home) Path(names ...string) string { return filepath.Join(h.Dir, filepath.Join(names...)) }

// StorePath is the SQLite file that every local ticket server shares.
func (h Home) StorePath() string { return h.Path("tickets.db") }

// Flag is what a process with an empty environment needs to find this home.
func (h Home) Flag() []string {
	bare := ideconfig.Host{OS: runtime.GOOS, Home: accountHome(), Getenv: func(string) string { return "" }}
	if h.Dir == defaultHome(bare) {
		return nil
	}
	return []string{"--home", h.Dir}
}

// NewShell is for one job that launches entries. A later job asks the login shell again, as the user may have mended their profile.
func (h Home) NewShell(ctx context.Context) *launch.Shell {
	return launch.NewShell(ctx, h.Host, h.FromDesktop)
}

// absolute reads a path as a person types it, where no shell has expanded a ~.
func (h Home) absolute(path string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		path = filepath.Join(h.Host.Home, rest)
	}
	return filepath.Abs(path)
}

// TypedPath expands a ~ that no shell has.
func (h Home) TypedPath(path string) string {
	path = strings.TrimSpace(path)
	if strings.HasPrefix(path, "~") {
		path, _ = h.absolute(path) // it is absolute then
	}
	return path
}

// ProjectFolder checks a project's folder, and makes it absolute. Empty stays empty.
func (h Home) ProjectFolder(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", nil
	}
	folder, err := h.absolute(typed)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return "", usage.Errorf("%s is not a folder: choose one that exists", folder)
	}
	return folder, nil
}

// ShortPath abbreviates the user's own folder in text, for display.
func (h Home) ShortPath(text string) string {
	separator := string(filepath.Separator)
	return strings.ReplaceAll(text, h.Host.Home+separator, "~"+separator)
}
