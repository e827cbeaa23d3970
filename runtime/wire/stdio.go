package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/wait"
)

// stdio speaks to a child process. We own its pipes, because mcp-go's own launcher hides
// noise on stdout and the exit status, and ends only the first process.
type stdio struct {
	process *launch.Process
	stdout  *stdoutReader
	inbox   *inbox
	writing sync.Mutex
}

func dialStdio(target Target, in *inbox, stderr io.Writer) (*stdio, error) {
	process, err := launch.Start(launch.Command{
		Program: target.Command, Args: target.Args, Env: target.Env, Dir: target.Dir, Foreign: target.Foreign, Stderr: stderr,
	})
	if err != nil {
		return nil, startFailure(target, err)
	}
	s := &stdio{process: process, stdout: newStdoutReader(process.Stdout, target.SkipsNoise), inbox: in}
	go s.read()
	return s, nil
}

func startFailure(target Target, err error) *Failure {
	_, statErr := os.Stat(target.Command)
	switch {
	case errors.Is(err, launch.ErrNoFolder):
		return &Failure{
			Cause:  CwdMissing,
			Detail: "The working folder " + target.Dir + " does not exist.",
			Next:   `Create it, or correct "cwd" in the entry.`,
		}
	case errors.Is(err, fs.ErrNotExist) && statErr == nil:
		return &Failure{
			Cause:  CommandNotFound,
			Detail: target.Command + " is there, but the interpreter that it needs is not.",
			Next:   "Check its first line, and that its lines do not end in CRLF.",
		}
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return &Failure{
			Cause:  CommandNotFound,
			Detail: "The command " + target.Command + " was not found.",
			Next:   "Install it, or put its full path in the entry.",
		}
	}
	return &Failure{
		Cause:  CommandNotExecutable,
		Detail: "The command cannot be run: " + err.Error() + ".",
		Next:   "Check that it is a program for this system, and marked as executable.",
	}
}

func (s *stdio) read() {
	for {
		message, err := s.stdout.next()
		if err == nil {
			s.inbox.deliver(message)
			continue
		}
		if CauseOf(err) != StdoutNoise {
			err = s.exitFailure()
		}
		s.inbox.end(err)
		return
	}
}

func (s *stdio) call(ctx context.Context, request Message) (Message, error) {
	return s.inbox.call(ctx, request, s.send)
}

func (s *stdio) send(ctx context.Context, message Message) error {
	written := make(chan error, 1)
	go func() { // a server that does not read would block the write
		s.writing.Lock()
		defer s.writing.Unlock()
		_, err := s.process.Stdin.Write(append(slices.Clip(message.Raw), '\n'))
		written <- err
	}()
	select {
	case err := <-written:
		if err == nil {
			return nil
		}
		// A write to a server that has left can fail before its last words have been read.
		wait.Sleep(s.inbox.life, launch.ExitGrace)
		if s.inbox.life.Err() == nil {
			s.inbox.end(s.exitFailure())
		}
	case <-ctx.Done():
		return ctx.Err()
	case <-s.inbox.life.Done():
	}
	if message.IsRequest() {
		return nil // the inbox has either its reply or the failure
	}
	return context.Cause(s.inbox.life)
}

func (s *stdio) exitFailure() *Failure {
	return &Failure{
		Cause:  ExitedEarly,
		Detail: "The server " + s.ending() + " before it answered." + s.otherOutput(),
		Next:   "Fix what it reports, or run its command in a terminal to see more.",
	}
}

func (s *stdio) ending() string {
	if state := s.process.AwaitExit(); state != nil {
		return fmt.Sprintf("ended (%s)", state)
	}
	return "closed its output"
}

// Ending says why a connection is Done, for somebody who was waiting for no answer.
func (c *Conn) Ending() string {
	if child, isChild := c.transport.(*stdio); isChild && CauseOf(c.Err()) == ExitedEarly {
		return "The server " + child.ending() + "."
	}
	return c.Err().Error()
}

func (s *stdio) explainTimeout() *Failure {
	s.process.Abandon()
	if start := s.stdout.unfinishedLine(); start != nil {
		return noisy("A line on stdout never ends: " + Excerpt(start))
	}
	if s.process.HasCrashed() { // and left a child that holds its output open
		return s.exitFailure()
	}
	return &Failure{
		Cause:    NoAnswer,
		TimedOut: true,
		Detail:   "The server started, but did not answer in time." + s.otherOutput(),
		Next:     "Run its command in a terminal to see what it waits for, or allow a longer --timeout.",
	}
}

// StderrHeading stands in a failure's Detail before the end of the server's stderr, which keeps its lines.
const StderrHeading = " Its stderr ends:"

// otherOutput is what the server has said outside the protocol, in sentences that each start with a space.
func (s *stdio) otherOutput() (sentences string) {
	if noise := s.stdout.firstSkipped.Load(); noise != nil {
		sentences += " " + noise.Detail + "."
	}
	stderr := s.process.StderrTail()
	switch {
	case strings.Contains(stderr, "\n"):
		sentences += StderrHeading + "\n" + stderr
	case stderr != "":
		sentences += StderrHeading + " " + stderr
	}
	return sentences
}

func (s *stdio) close() { s.process.Close() }

// Noise is the first line of a child's stdout that has been skipped, or nil.
func (c *Conn) Noise() *Failure {
	if child, isChild := c.transport.(*stdio); isChild {
		return child.stdout.firstSkipped.Load()
	}
	return nil
}
