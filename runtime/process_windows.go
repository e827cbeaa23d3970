package runtime

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

const errPortInUse = windows.WSAEADDRINUSE

// detached gives the server no console, so that closing the terminal leaves it running.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// askToStop ends the process at once: one with no console cannot be signalled. Commits are synced, so none is lost.
func askToStop(process *os.Process) error { return process.Kill() }

func killSession(process *os.Process) error { return process.Kill() }
