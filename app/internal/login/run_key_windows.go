package login

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"mcpdesk/assets"
)

const (
	runPath = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedPath is where Task Manager switches an entry off, by an odd first byte.
	approvedPath = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
)

// registryValue is an item under the user's Run key.
type registryValue string

func runKey() Item { return registryValue(assets.AppName) }

// withKey takes a key or a value that is missing for no fault.
func withKey(path string, access uint32, use func(registry.Key) error) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, access)
	if err != nil {
		return ignoreMissing(err)
	}
	defer key.Close()
	return ignoreMissing(use(key))
}

func ignoreMissing(err error) error {
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func (name registryValue) Program() string {
	line, err := name.commandLine()
	if err != nil {
		return ""
	}
	if isOff, err := name.isSwitchedOff(); err != nil || isOff {
		return ""
	}
	command, _ := windows.DecomposeCommandLine(line) // it fails only on a NUL
	if len(command) == 0 {
		return ""
	}
	return command[0]
}

func (name registryValue) commandLine() (string, error) {
	var line string
	err := withKey(runPath, registry.QUERY_VALUE, func(key registry.Key) (err error) {
		line, _, err = key.GetStringValue(string(name))
		return err
	})
	return line, err
}

func (name registryValue) isSwitchedOff() (bool, error) {
	var approval []byte
	err := withKey(approvedPath, registry.QUERY_VALUE, func(key registry.Key) (err error) {
		approval, _, err = key.GetBinaryValue(string(name))
		return err
	})
	return len(approval) > 0 && approval[0]%2 == 1, err
}

func (name registryValue) Set(command []string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runPath, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	setErr := key.SetStringValue(string(name), windows.ComposeCommandLine(command))
	return errors.Join(setErr, name.deleteFrom(approvedPath))
}

func (name registryValue) Remove() error {
	return errors.Join(name.deleteFrom(runPath), name.deleteFrom(approvedPath))
}

func (name registryValue) deleteFrom(path string) error {
	return withKey(path, registry.SET_VALUE, func(key registry.Key) error { return key.DeleteValue(string(name)) })
}
