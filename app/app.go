// Package app is the control plane: one snapshot of how things stand, and the actions on it.
// The tray, the window and the command line are three views of it.
package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
)

// App acts for one home folder. It remembers nothing that it could observe, so any number of
// processes may have one at once.
type App struct {
	home    string
	host    ideconfig.Host
	native  runner.Native
	history ideconfig.History
	program func() (program, error)
	// fromDesktop is set in the window and the tray.
	fromDesktop bool

	configs    ideconfig.Reader
	extensions extensionCache
	verdicts   sync.Map      // a keyQuestion → whether the server refuses the key
	spareKey   func() string // the same each time, so that two looks at one drift are equal
	lookSoon   chan struct{}
	inTray     atomic.Bool
}

// UsageError is a request that is wrong in itself, whatever the state of things.
type UsageError struct{ error }

// Usagef makes a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// New returns the App for home, which is MCPDESK_HOME or the default if empty. It writes nothing.
func New(home string) (*App, error) {
	userHome, _ := os.UserHomeDir() // an editor may start us with no environment at all
	if userHome == "" {
		userHome = accountHome()
	}
	host := ideconfig.ThisHost(userHome)
	home = cmp.Or(home, os.Getenv("MCPDESK_HOME"))
	if home == "" && userHome == "" {
		return nil, errors.New("this user has no home folder: pass --home, or set MCPDESK_HOME")
	}
	home, err := absolute(cmp.Or(home, defaultHome(host)), userHome)
	if err != nil {
		return nil, err
	}
	a := &App{
		home: home, host: host, native: runner.Native{Home: home},
		history:  ideconfig.History{Dir: filepath.Join(home, "backups")},
		lookSoon: make(chan struct{}, 1), spareKey: sync.OnceValue(assets.NewKey),
	}
	a.program = sync.OnceValues(a.findProgram)
	return a, nil
}

func accountHome() string {
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.HomeDir
}

func defaultHome(host ideconfig.Host) string { return filepath.Join(host.ConfigDir(), "mcpdesk") }

// homeFlag is what a process with an empty environment needs to find our home.
func (a *App) homeFlag() []string {
	bare := ideconfig.Host{OS: runtime.GOOS, Home: accountHome(), Getenv: func(string) string { return "" }}
	if a.home == defaultHome(bare) {
		return nil
	}
	return []string{"--home", a.home}
}

// absolute reads a path as a person types it, where no shell has expanded a ~.
func absolute(path, userHome string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		path = filepath.Join(userHome, rest)
	}
	return filepath.Abs(path)
}

// projectFolder checks a project's folder, and makes it absolute. Empty stays empty.
func (a *App) projectFolder(typed string) (string, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return "", nil
	}
	folder, err := absolute(typed, a.host.Home)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return "", Usagef("%s is not a folder: choose the project's folder", folder)
	}
	return folder, nil
}

// projectOrChosen is projectFolder, or else the project setting. Damaged settings must not hide anybody's servers.
func (a *App) projectOrChosen(typed string) (string, error) {
	project, err := a.projectFolder(typed)
	if project == "" {
		settings, _ := a.Settings()
		project = settings.Project
	}
	return project, err
}

// Home is the folder that holds the app's state.
func (a *App) Home() string { return a.home }

// StorePath is the SQLite file that every local server process shares.
func (a *App) StorePath() string { return filepath.Join(a.home, "tickets.db") }

// ShortPath abbreviates the user's own folder in text, for display.
func (a *App) ShortPath(text string) string {
	separator := string(filepath.Separator)
	return strings.ReplaceAll(text, a.host.Home+separator, "~"+separator)
}
