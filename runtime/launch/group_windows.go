package launch

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// ownGroup keeps a console window from flashing up for each child.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// askGroupToEnd does not ask: a console program without a window has no way to hear it.
func askGroupToEnd(process *os.Process) {
	tree := exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Pid)) //nolint:noctx // it does not wait
	tree.SysProcAttr = ownGroup()
	_ = tree.Run() // killGroup follows
}

func killGroup(process *os.Process) {
	_ = process.Kill() // fails when it has left already
}

// Detached gives a process no console, so that it neither takes over the terminal nor ends with it.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

func killSession(process *os.Process) error { return process.Kill() }
