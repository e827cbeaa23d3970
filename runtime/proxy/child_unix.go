//go:build unix

package proxy

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	shell = "/bin/sh"
	// defaultPath is searched where there is no PATH.
	defaultPath = "/usr/bin:/bin"
)

var (
	endingSignals = []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM}
	otherSignals  = []os.Signal{syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGABRT}
)

// catchSignals gives the signals that are the server's to hear.
func catchSignals() <-chan os.Signal {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a write to a closed pipe then only fails
	caught := make(chan os.Signal, 8)
	for _, each := range slices.Concat(endingSignals, otherSignals) {
		if !signal.Ignored(each) { // the server inherits that
			signal.Notify(caught, each)
		}
	}
	return caught
}

func asksToEnd(received os.Signal) bool { return slices.Contains(endingSignals, received) }

// startProcess finds and starts a program as execvp does. Go's own search differs, and refuses the current folder.
func startProcess(command Command, streams []*os.File) (*os.Process, error) {
	attributes := &os.ProcAttr{Env: command.Env, Files: streams, Sys: diesWithUs()}
	var denied error
	for _, path := range placesOf(command) {
		if _, err := os.Stat(path); err != nil {
			continue
		}
		process, err := os.StartProcess(path, command.Words, attributes)
		switch {
		case errors.Is(err, syscall.ENOEXEC): // a script that names no interpreter
			return os.StartProcess(shell, slices.Concat([]string{shell, path}, command.Words[1:]), attributes)
		case errors.Is(err, syscall.EACCES):
			denied = syscall.EACCES
		case !errors.Is(err, syscall.ENOENT):
			return process, err
		}
	}
	return nil, cmp.Or(denied, exec.ErrNotFound)
}

func placesOf(command Command) (paths []string) {
	program := command.Words[0]
	if program == "" || strings.Contains(program, "/") {
		return []string{program}
	}
	search := defaultPath
	for _, variable := range command.Env {
		if value, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			search = value
		}
	}
	for folder := range strings.SplitSeq(search, ":") {
		paths = append(paths, cmp.Or(folder, ".")+"/"+program)
	}
	return paths
}

// watchClient returns a check for a client that neither writes nor reads. One that has only ended its input awaits answers.
func watchClient() (isGone func(inputEnded bool) bool) {
	return func(inputEnded bool) bool {
		return (inputEnded || hasHungUp(os.Stdin, unix.POLLIN)) && hasHungUp(os.Stdout, unix.POLLOUT)
	}
}

// hasHungUp reports whether a stream is closed, at our end or the other.
func hasHungUp(stream *os.File, event int16) bool {
	raw, err := stream.SyscallConn()
	if err != nil {
		return true
	}
	polled := []unix.PollFd{{Events: event}}
	err = raw.Control(func(descriptor uintptr) {
		polled[0].Fd = int32(descriptor)
		_, _ = unix.Poll(polled, 0) // the next check tries again
	})
	return err != nil || polled[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0
}

// Imitate ends this process as the server ended.
func (e Exit) Imitate() {
	if e.Signal != 0 {
		// Go's runtime handles most signals itself, so a shell takes this process over to die of it.
		script := fmt.Sprintf("ulimit -c 0; kill -%d $$; exit %d", int(e.Signal), e.Status)
		_ = syscall.Exec(shell, []string{shell, "-c", script}, nil) // without a shell, the status must do
	}
	os.Exit(e.Status)
}
