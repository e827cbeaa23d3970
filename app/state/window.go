package state

import (
	"os"
	"path/filepath"

	"mcpdesk/assets"
)

// A package holds two builds in one folder. The command is the static one, which starts sooner and holds less memory.
// The other has the window and tray.

func commandName(system string) string {
	if system == "windows" {
		return "mcpdesk.exe"
	}
	return "mcpdesk"
}

func windowName(system string) string {
	if system == "windows" {
		return assets.AppName + ".exe"
	}
	return "mcpdesk-window"
}

// WindowBeside is the window's program in the package that holds program. It is empty if there is none.
func WindowBeside(program, system string) string {
	return otherFileBeside(program, windowName(system))
}

// commandFor is the package's command if program is the package's window, and otherwise program itself.
func commandFor(program, system string) string {
	command := otherFileBeside(program, commandName(system))
	if command == "" {
		return program
	}
	// Under any name, a windowed program on Windows has no stdio to serve an editor with.
	if system == "windows" || sameFile(program, WindowBeside(command, system)) {
		return command
	}
	return program
}

// otherFileBeside looks in the folder of the program's real file, since a package puts only a link on the PATH.
func otherFileBeside(program, name string) string {
	// On Windows that would leave Scoop's "current" folder for one that an upgrade removes.
	if info, err := os.Lstat(program); err == nil && info.Mode()&os.ModeSymlink != 0 {
		program, _ = filepath.EvalSymlinks(program) // a broken link has nothing beside it
	}
	other := filepath.Join(filepath.Dir(program), name)
	if _, err := os.Stat(other); err != nil || program == "" || sameFile(other, program) {
		return ""
	}
	return other
}
