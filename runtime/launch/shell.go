package launch

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mcpdesk/ideconfig"
)

// shellLimit is how long a login shell may take to start. VS Code waits as long.
const shellLimit = 10 * time.Second

// sessionVariable is one that a desktop session has before any shell's profile has run.
var sessionVariable = regexp.MustCompile(`^(?:HOME|USER|LOGNAME|SHELL|ZDOTDIR|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|XDG_\w+|` +
	`DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|SSH_AUTH_SOCK)=`)

// Shell asks the user's login shell for its variables when they are first needed, and only once.
// Each job takes a new one, as the user may have mended their profile since the last.
type Shell struct {
	// Host has the shell's variables, for the editors that ask for them.
	Host  ideconfig.Host
	fault atomic.Pointer[error]
}

// NewShell asks nothing yet. fromDesktop says that this program's own variables may not be a terminal's.
func NewShell(ctx context.Context, host ideconfig.Host, fromDesktop bool) *Shell {
	s := &Shell{Host: host}
	program := host.Getenv("SHELL")
	if program == "" || host.DesktopPath() == "" {
		return s
	}
	s.Host.LoginShell = sync.OnceValue(func() ideconfig.Environment {
		variables, err := loginShellVariables(ctx, program, host.Home, host.DesktopPath())
		s.fault.Store(&err)
		return ideconfig.ParseEnvironment(variables)
	})
	if fromDesktop {
		s.Host.Terminal = func() ideconfig.Environment {
			environment := host.TerminalEnvironment()
			maps.Copy(environment, s.Host.LoginShell())
			return environment
		}
	}
	return s
}

// Fault says why the shell gave no answer, if it has been asked.
func (s *Shell) Fault() error {
	if fault := s.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// loginShellVariables asks a shell for its variables as a desktop editor does: as an interactive login shell that
// starts from the desktop's PATH. What was set only in the terminal that runs this program is therefore left out.
func loginShellVariables(ctx context.Context, shell, home, desktopPath string) ([]string, error) {
	limited, cancel := context.WithTimeout(ctx, shellLimit)
	defer cancel()
	mark := rand.Text() // a profile may print anything before it, and after
	flags := []string{"-i", "-l", "-c"}
	if strings.HasSuffix(shell, "csh") { // which takes -l only by itself
		flags = []string{"-ic"}
	}
	script := fmt.Sprintf("printf %s; /usr/bin/env -0; printf %[1]s", mark)
	command := exec.CommandContext(limited, shell, append(flags, script)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(line string) bool { return !sessionVariable.MatchString(line) })
	command.Env = append(command.Env, "PATH="+desktopPath)
	command.Dir = home
	command.SysProcAttr = Detached() // or it would take over the terminal
	command.Cancel = func() error { return killSession(command.Process) }
	command.WaitDelay = 100 * time.Millisecond // a profile may leave an agent running that holds the output open
	var output boundedBuffer
	command.Stdout = &output
	err := command.Run()

	if parts := bytes.Split(output.data, []byte(mark)); len(parts) >= 3 {
		return strings.Split(string(parts[len(parts)-2]), "\x00"), nil
	}
	switch {
	case limited.Err() != nil:
		return nil, fmt.Errorf("%s did not start within %s", shell, shellLimit)
	case err != nil:
		return nil, fmt.Errorf("%s failed: %w", shell, err)
	}
	return nil, fmt.Errorf("%s did not run the command that it was given", shell)
}

// boundedBuffer drops what a runaway profile prints past its limit.
type boundedBuffer struct{ data []byte }

func (b *boundedBuffer) Write(more []byte) (int, error) {
	const limit = 8 << 20
	b.data = append(b.data, more[:min(len(more), limit-len(b.data))]...)
	return len(more), nil
}
