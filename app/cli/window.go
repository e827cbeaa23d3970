package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"

	"mcpdesk/app/state"
)

// handOverToWindow runs the window's program of this package, with this run's arguments.
func handOverToWindow() error {
	running, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find this program's own file: %w", err)
	}
	window := state.WindowBeside(running, runtime.GOOS)
	if window == "" {
		return errors.New("this build has no window: see `mcpdesk --help` for its commands")
	}
	if runtime.GOOS == "windows" { // where a process cannot replace itself
		err = exec.Command(window, os.Args[1:]...).Start() //nolint:noctx // it outlives this process
	} else {
		// The first argument stays, so that the window's program knows the link by which the user runs us.
		err = syscall.Exec(window, os.Args, os.Environ())
	}
	if err != nil {
		return fmt.Errorf("cannot start the window's program %s: %w", window, err)
	}
	return nil
}
