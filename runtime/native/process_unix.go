//go:build unix

package native

import (
	"os"
	"syscall"
)

func askToStop(process *os.Process) error { return process.Signal(syscall.SIGTERM) }
