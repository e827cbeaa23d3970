package probe

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// ownGroup keeps a console window from flashing up for each child.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// killGroup ends the child alone. Its own children see their input close.
func killGroup(process *os.Process) {
	_ = process.Kill() // fails when it has left already
}
