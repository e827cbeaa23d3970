// Package launch starts a child process as a given editor would, and ends it along with all that it has started.
package launch

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"mcpdesk/runtime/lines"
)

// ExitGrace is how long a child gets to leave by itself.
const ExitGrace = 500 * time.Millisecond

const stderrTailBytes = 1000

// ErrNoFolder means that a command's working folder does not exist.
var ErrNoFolder = errors.New("the working folder does not exist")

// Command is a program to start.
type Command struct {
	Program string
	Args    []string
	Env     []string // the whole environment
	Dir     string
	// Foreign is any program but ours. Close then also looks for the processes and containers that it has set loose.
	Foreign bool
	// Stderr, if set, gets all that the child writes there.
	Stderr io.Writer
}

// Process is a child that has been started. Its owner must Close it.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	command       *exec.Cmd
	mark          string // a variable by which to know its descendants; empty for a program of ours
	endContainers func()
	stderr        lines.Tail
	exited        chan struct{}
	abandoned     atomic.Bool
}

// Start runs the command in a process group of its own.
func Start(wanted Command) (*Process, error) {
	if wanted.Dir != "" && !isFolder(wanted.Dir) {
		return nil, ErrNoFolder
	}
	p := &Process{exited: make(chan struct{}), stderr: lines.Tail{Limit: stderrTailBytes}}
	wanted, p.endContainers = labelContainer(wanted)
	p.command = exec.Command(wanted.Program, wanted.Args...) //nolint:noctx // Close ends it
	p.command.Env = wanted.Env
	p.command.Dir = wanted.Dir
	p.command.Stderr = &p.stderr
	if wanted.Stderr != nil {
		p.command.Stderr = io.MultiWriter(&p.stderr, wanted.Stderr)
	}
	p.command.SysProcAttr = ownGroup()
	p.command.WaitDelay = ExitGrace / 5
	if wanted.Foreign {
		p.mark = "MCPDESK_PROBE=" + rand.Text()
		p.command.Env = append(p.command.Environ(), p.mark)
	}
	if err := p.startWithPipes(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.command.Wait() // ProcessState has the outcome
		close(p.exited)
	}()
	return p, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// startWithPipes does not use StdoutPipe: Wait would close that before the last answer was read.
func (p *Process) startWithPipes() error {
	reading, writing, err := os.Pipe()
	if err != nil {
		return err
	}
	defer writing.Close()
	p.command.Stdout, p.Stdout = writing, reading
	p.Stdin, err = p.command.StdinPipe()
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		reading.Close()
	}
	return err
}

// AwaitExit gives the child a moment to end. It returns nil if the child is still running.
func (p *Process) AwaitExit() *os.ProcessState {
	select {
	case <-p.exited:
		return p.command.ProcessState
	case <-time.After(ExitGrace):
		return nil
	}
}

// HasCrashed reports whether the child has already ended, and badly.
func (p *Process) HasCrashed() bool {
	select {
	case <-p.exited:
		return !p.command.ProcessState.Success()
	default:
		return false
	}
}

// EndsWithItsInput closes the child's input, and reports whether the child then ends by itself and well.
func (p *Process) EndsWithItsInput(ctx context.Context) bool {
	if p.Stdin.Close() != nil {
		return false
	}
	select {
	case <-p.exited:
		return p.command.ProcessState.Success()
	case <-ctx.Done():
		return false
	}
}

// StderrTail is the end of what the child has written to stderr.
func (p *Process) StderrTail() string { return p.stderr.String() }

// Abandon notes that the child does not answer, so that Close need not wait for it to leave.
func (p *Process) Abandon() { p.abandoned.Store(true) }

// Close ends the child's input, which tells a good server to leave. It then ends whatever is left.
func (p *Process) Close() {
	descendants := familyOf(p.command.Process, p.mark) // now, while they can still be told by their parent
	p.Stdin.Close()
	if p.abandoned.Load() || p.AwaitExit() == nil {
		askGroupToEnd(p.command.Process)
		p.AwaitExit()
	}
	killGroup(p.command.Process)
	descendants.kill()
	<-p.exited
	p.Stdout.Close()
	p.endContainers()
}

// PlainEnvironment is the few variables that any program needs. The rest of the shell's stay out,
// so that a developer's own PORT or DATABASE_URL never steers a server of ours.
func PlainEnvironment() []string {
	environment := []string{}
	for _, name := range []string{
		"HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TMPDIR", "TZ", "USER", "XDG_CONFIG_HOME",
		"APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATHEXT", "PROCESSOR_ARCHITECTURE",
		"PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE",
	} {
		if value, isSet := os.LookupEnv(name); isSet {
			environment = append(environment, name+"="+value)
		}
	}
	return environment
}
