// Package login has the system start a command when the user logs in.
package login

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/assets"
	"mcpdesk/ideconfig"
)

// Item is our one entry in the system's list of what starts at login.
type Item interface {
	// Program is what will be started. It is empty if there is no entry, or the user has switched it off.
	Program() string
	// Set makes the entry run a program with arguments.
	Set(command []string) error
	Remove() error
}

// Of finds the item of a host's user.
func Of(host ideconfig.Host) Item {
	switch host.OS {
	case "windows":
		return runKey()
	case "darwin":
		return file{
			path:         filepath.Join(host.Home, "Library", "LaunchAgents", assets.AppID+".plist"),
			format:       launchAgent,
			parseProgram: launchAgentProgram,
		}
	}
	return file{
		path:         filepath.Join(host.ConfigDir(), "autostart", assets.AppID+".desktop"),
		format:       desktopEntry,
		parseProgram: desktopEntryProgram,
	}
}

// file is an item that the system reads from a file of its own.
type file struct {
	path         string
	format       func(command []string) string
	parseProgram func(text string) string
}

func (f file) Program() string {
	text, _ := os.ReadFile(f.path) // what we cannot read, the system cannot either
	return f.parseProgram(string(text))
}

func (f file) Set(command []string) error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return err
	}
	return atomicwriter.WriteFile(f.path, []byte(f.format(command)), 0o644)
}

func (f file) Remove() error {
	if err := os.Remove(f.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
