package probe

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
)

const (
	exitGrace     = 500 * time.Millisecond
	stderrKeeping = 1000
)

// child is a server launched over stdio. We own its pipes, because mcp-go's own launcher hides
// noise on stdout and the exit status, and ends only the first process.
type child struct {
	command          *exec.Cmd
	stdin            io.Closer
	pipe             *os.File
	mark             string // a variable by which to know its descendants; empty for a program of ours
	family           family
	overdue, crashed atomic.Bool
	stdout           *stdoutReader
	stderr           tail
	exited           chan struct{}
}

func launch(target Target) (transport.Interface, link, error) {
	if info, err := os.Stat(target.Dir); target.Dir != "" && (err != nil || !info.IsDir()) {
		return nil, nil, &Failure{Cause: CwdMissing, Detail: "The working folder " + target.Dir + " does not exist.", Next: `Create it, or correct "cwd" in the entry.`}
	}
	c := &child{command: exec.Command(target.Command, target.Args...), exited: make(chan struct{})} //nolint:noctx // close ends it
	c.command.Env, c.command.Dir, c.command.Stderr = target.Env, target.Dir, &c.stderr
	if target.Foreign {
		c.mark = "MCPDESK_PROBE=" + rand.Text()
		c.command.Env = append(c.command.Environ(), c.mark)
	}
	c.command.SysProcAttr, c.command.WaitDelay = ownGroup(), exitGrace/5

	// Not StdoutPipe: Wait would close that before the last answer was read.
	reading, writing, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer writing.Close()
	c.command.Stdout, c.pipe, c.stdout = writing, reading, newStdoutReader(reading, target.SkipsNoise)
	stdin, err := c.command.StdinPipe()
	if c.stdin = stdin; err == nil {
		err = c.command.Start()
	}
	if err != nil {
		reading.Close()
		return nil, nil, startFailure(target.Command, err)
	}
	go func() {
		_ = c.command.Wait() // ProcessState has the outcome
		close(c.exited)
	}()
	return transport.NewIO(c.stdout, stdin, nil), c, nil
}

func startFailure(command string, err error) *Failure {
	if _, missing := os.Stat(command); errors.Is(err, fs.ErrNotExist) && missing == nil {
		return &Failure{Cause: CommandNotFound, Detail: command + " is there, but the interpreter that it needs is not.", Next: "Check its first line, and that its lines do not end in CRLF."}
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return &Failure{Cause: CommandNotFound, Detail: "The command " + command + " was not found.", Next: "Install it, or put its full path in the entry."}
	}
	return &Failure{Cause: CommandNotExecutable, Detail: "The command cannot be run: " + err.Error() + ".", Next: "Check that it is a program for this system, and marked as executable."}
}

func (c *child) explain(err error) *Failure {
	// A write to a server that has left can fail before its last words have been read.
	for deadline := time.Now().Add(exitGrace); (errors.Is(err, syscall.EPIPE) || errors.Is(err, os.ErrClosed)) && !c.stdout.ended.Load() && c.stdout.noise.Load() == nil && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	if noise := c.stdout.noise.Load(); noise != nil {
		return noise
	}
	if start := c.stdout.unfinished.Load(); start != nil && errors.Is(err, context.DeadlineExceeded) {
		return noisy("A line on stdout never ends: " + *start)
	}
	if errors.Is(err, context.DeadlineExceeded) && c.crashed.Load() { // and left a child that holds its output open
		err = os.ErrClosed
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &Failure{
			Cause: NoAnswer, TimedOut: true, Detail: "The server started, but did not answer in time." + c.output(),
			Next: "Run its command in a terminal to see what it waits for, or allow a longer --timeout.",
		}
	}
	if !errors.As(err, new(*transport.Error)) && !errors.Is(err, os.ErrClosed) && !c.stdout.ended.Load() {
		return nil
	}
	ending := "closed its output"
	if c.waitExit() {
		ending = fmt.Sprintf("ended (%s)", c.command.ProcessState)
	}
	return &Failure{
		Cause:  ExitedEarly,
		Detail: "The server " + ending + " before it answered." + c.output(),
		Next:   "Mend what it reports, or run its command in a terminal to see more.",
	}
}

// output is what the server has said outside the protocol.
func (c *child) output() string {
	if noise := c.stdout.skipped.Load(); noise != nil {
		return " " + noise.Detail + "." + c.stderr.sentence()
	}
	return c.stderr.sentence()
}

func (c *child) waitExit() bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(exitGrace):
		return false
	}
}

func (c *child) exitedBadly() bool {
	select {
	case <-c.exited:
		return !c.command.ProcessState.Success()
	default:
		return false
	}
}

func (c *child) abort() {
	c.crashed.Store(c.exitedBadly()) // judged now, as the end of its input may be what ends it
	c.overdue.Store(true)
	c.stdin.Close()
}

// prepareToClose notes the server's descendants while it still lives, and they can be told by their parent.
func (c *child) prepareToClose() { c.family = familyOf(c.command.Process, c.mark) }

func (c *child) close() {
	// Its input has ended, which tells a good server to leave.
	if c.overdue.Load() || !c.waitExit() {
		askGroupToEnd(c.command.Process)
		c.waitExit()
	}
	killGroup(c.command.Process)
	c.family.kill()
	<-c.exited
	c.pipe.Close()
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
	cut  bool
}

func (t *tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	t.cut = t.cut || len(t.text) > stderrKeeping
	t.text = t.text[:copy(t.text, t.text[max(0, len(t.text)-stderrKeeping):])]
	return len(more), nil
}

func (t *tail) sentence() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	words := strings.Fields(colour.ReplaceAllString(strings.ToValidUTF8(string(t.text), ""), ""))
	if t.cut && len(words) > 1 {
		words[0] = "…" // half a secret could not be recognised
	}
	if len(words) > 0 {
		return " Its stderr ends: " + strings.Join(words, " ")
	}
	return ""
}
