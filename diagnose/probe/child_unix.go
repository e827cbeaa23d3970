//go:build unix

package probe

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
