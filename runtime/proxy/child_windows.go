package proxy

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"unsafe"

	"golang.org/x/sys/windows"
)

// catchSignals keeps Ctrl+C from ending us first. The console gives it to the server too.
func catchSignals() <-chan os.Signal {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, os.Interrupt)
	return caught
}

func asksToEnd(os.Signal) bool { return true }

func startProcess(command Command, streams []*os.File) (*os.Process, error) {
	path, err := exec.LookPath(command.Words[0])
	if err != nil && !errors.Is(err, exec.ErrDot) { // Windows itself looks in the current folder
		return nil, err
	}
	_ = joinJob() // without a job, a server whose wrapper is killed still finds its input closed
	return os.StartProcess(path, command.Words, &os.ProcAttr{Env: command.Env, Files: streams})
}

// joinJob makes every process that we start, and each of theirs, end when we do.
func joinJob() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, err = windows.SetInformationJobObject(
		job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

// watchClient returns a check for whether the process that started us has ended, and our input with it.
func watchClient() (isGone func(inputEnded bool) bool) {
	parent, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(os.Getppid()))
	return func(inputEnded bool) bool {
		if err != nil || !inputEnded {
			return false
		}
		event, _ := windows.WaitForSingleObject(parent, 0) // the next check tries again
		return event == windows.WAIT_OBJECT_0
	}
}

// Imitate ends this process as the server ended.
func (e Exit) Imitate() { os.Exit(e.Status) }
