//go:build unix

package launch

import (
	"os"
	"syscall"
)

// ownGroup lets killGroup reach whatever the child starts in turn.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func askGroupToEnd(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGTERM) // fails when all have left already
}

func killGroup(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // fails when all have left already
	_ = process.Kill()                              // in case it left its group
}

// Detached gives a process its own session, so that it neither takes over the terminal nor ends with it.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// killSession ends a detached process along with those that it has started.
func killSession(process *os.Process) error { return syscall.Kill(-process.Pid, syscall.SIGKILL) }
