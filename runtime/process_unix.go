//go:build unix

package runtime

import (
	"os"
	"syscall"
)

const errPortInUse = syscall.EADDRINUSE

// detached gives the server its own session, so that closing the terminal leaves it running.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func askToStop(process *os.Process) error { return process.Signal(syscall.SIGTERM) }

// killSession ends a detached process along with those that it has started.
func killSession(process *os.Process) error { return syscall.Kill(-process.Pid, syscall.SIGKILL) }
