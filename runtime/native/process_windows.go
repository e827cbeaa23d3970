package native

import (
	"os"
)

// askToStop ends the process at once: one with no console cannot be signalled. Commits are synced, so none is lost.
func askToStop(process *os.Process) error { return process.Kill() }
