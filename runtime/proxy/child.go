package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"mcpdesk/runtime/launch"
)

const (
	// The exit statuses by which a shell says that it could not start a command.
	statusNotExecutable = 126
	statusNotFound      = 127

	// clientCheckInterval is how often we look whether the client is still there.
	clientCheckInterval = 500 * time.Millisecond
	// orphanGrace is how long a server may outlive its client, and then how long it may take to obey.
	orphanGrace = time.Second
)

// Command is a server to start, in this process's folder.
type Command struct {
	Words []string // the program, and its arguments
	Env   []string // the whole environment
}

// Exit is how a server ended.
type Exit struct {
	// Status is as a shell gives it: 128 more than the signal, if one ended the server.
	Status int
	Signal syscall.Signal
	// ClientLeftFirst says that the client had closed the server's input, or sent it a signal.
	ClientLeftFirst bool
	// StartFailure says why the server never ran.
	StartFailure string
}

// child is a server that has this process's standard streams, by way of pipes.
type child struct {
	process        *os.Process
	stdin          *os.File
	stdout, stderr *os.File
	exited         chan Exit
	inputEnded     atomic.Bool
}

// Wrap runs a server in place of this process: on its standard streams, and with the signals that it is sent.
func Wrap(command Command, middle Middle) Exit {
	signals := catchSignals()
	stderr := io.MultiWriter(middle.Tap.Writer(FromStderr), os.Stderr)
	server, err := startChild(command)
	if err != nil {
		exit := failureToStart(command.Words[0], err)
		fmt.Fprintln(stderr, "mcpdesk:", exit.StartFailure)
		return exit
	}
	client, flush := middle.Around(Client{In: os.Stdin, Out: os.Stdout})
	go server.feed(client.In)
	output, errorOutput := startPump(server.stdout, client.Out), startPump(server.stderr, stderr)

	exit := server.supervise(signals, output.done, flush)
	if output.drain(signals) && errorOutput.drain(signals) {
		flush()
	}
	return exit
}

func startChild(command Command) (*child, error) {
	theirInput, stdin, stdinErr := os.Pipe()
	stdout, theirOutput, stdoutErr := os.Pipe()
	stderr, theirErrors, stderrErr := os.Pipe()
	if err := cmp.Or(stdinErr, stdoutErr, stderrErr); err != nil {
		return nil, err
	}
	theirs := []*os.File{theirInput, theirOutput, theirErrors}
	c := &child{stdin: stdin, stdout: stdout, stderr: stderr, exited: make(chan Exit, 1)}
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // on Linux, the child dies with the thread that started it
		var err error
		c.process, err = startProcess(command, theirs)
		started <- err
		if err == nil {
			c.exited <- exitOf(c.process.Wait())
		}
	}()
	err := <-started
	for _, file := range theirs {
		file.Close()
	}
	return c, err
}

func exitOf(state *os.ProcessState, err error) Exit {
	if err != nil {
		return Exit{Status: 1}
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return Exit{Status: 128 + int(status.Signal()), Signal: status.Signal()}
	}
	return Exit{Status: state.ExitCode()}
}

func failureToStart(program string, err error) Exit {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		text := fmt.Sprintf("The command %q was not found. Install it, or put its full path in the entry.", program)
		return Exit{Status: statusNotFound, StartFailure: text}
	}
	text := fmt.Sprintf("The command %q could not be started (%v). Check that it is a program that you may run.", program, err)
	return Exit{Status: statusNotExecutable, StartFailure: text}
}

// feed carries the client's bytes to the server. When either side closes the stream, the other finds it closed.
func (c *child) feed(input io.Reader) {
	defer c.stdin.Close()
	chunk := make([]byte, chunkBytes)
	for {
		count, err := input.Read(chunk)
		if err != nil {
			c.inputEnded.Store(true)
			return
		}
		if _, err := c.stdin.Write(chunk[:count]); err != nil {
			os.Stdin.Close()
			return
		}
	}
}

// supervise returns once the server has exited.
func (c *child) supervise(signals <-chan os.Signal, outputEnded <-chan struct{}, flush func()) Exit {
	checks := time.NewTicker(clientCheckInterval)
	defer checks.Stop()
	isClientGone := watchClient()
	wasToldToEnd := false
	var closeOutput <-chan time.Time
	for {
		select {
		case exit := <-c.exited:
			exit.ClientLeftFirst = wasToldToEnd || c.inputEnded.Load()
			return exit
		case received := <-signals:
			wasToldToEnd = wasToldToEnd || asksToEnd(received)
			_ = c.process.Signal(received) // fails when it has left already
		case <-outputEnded:
			// An exit mostly follows. A client that saw the end of the output first might kill us before we had noted it.
			outputEnded, closeOutput = nil, time.After(launch.ExitGrace)
		case <-closeOutput:
			flush()
			os.Stdout.Close()
		case <-checks.C:
			if isClientGone(c.inputEnded.Load()) {
				return c.endOrphan()
			}
		}
	}
}

// endOrphan ends a server whose client has died, along with what it has started, unless it leaves by itself.
func (c *child) endOrphan() (exit Exit) {
	var family []*os.Process
	for _, next := range []os.Signal{syscall.SIGTERM, os.Kill} {
		select {
		case exit = <-c.exited:
			signalAll(family, os.Kill)
			exit.ClientLeftFirst = true
			return exit
		case <-time.After(orphanGrace):
			family = append(append(family, c.process), launch.Descendants(c.process)...)
			signalAll(family, next)
		}
	}
	exit = <-c.exited
	exit.ClientLeftFirst = true
	return exit
}

func signalAll(processes []*os.Process, signal os.Signal) {
	for _, process := range processes {
		_ = process.Signal(signal) // fails when it has left already
	}
}
