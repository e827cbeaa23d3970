package state

import (
	"debug/buildinfo"
	"fmt"
	"os"

	"mcpdesk/app/internal/login"
	"mcpdesk/assets"
)

// TrayFlag opens the app with its window hidden.
const TrayFlag = "tray"

// startsAtLogin asks the system, whose own settings can switch it off. An entry for a program that has gone starts nothing.
func (s Store) startsAtLogin() bool {
	_, err := os.Stat(login.Of(s.home.Host).Program())
	return err == nil
}

func (s Store) setStartAtLogin(on bool) (remark string, err error) {
	if on {
		remark, err = s.addLoginItem()
	} else {
		err = login.Of(s.home.Host).Remove()
	}
	if err != nil {
		return "", fmt.Errorf("cannot change what starts at login: %w", err)
	}
	return remark, nil
}

func (s Store) addLoginItem() (remark string, _ error) {
	program, err := s.program.Install()
	if err != nil {
		return "", err
	}
	window := WindowBeside(program, s.home.Host.OS)
	command := []string{program, "--" + TrayFlag}
	switch {
	case window == "" && !hasOwnWindow(program):
		command = []string{program, "start"}
		remark = "This build has no window, so it is the server that will start at login."
	case window != "" && s.home.Host.OS == "windows": // the command would flash a console
		command[0] = window
	}
	return remark, login.Of(s.home.Host).Set(append(command, s.home.Flag()...))
}

func hasOwnWindow(program string) bool {
	info, err := buildinfo.ReadFile(program)
	return err == nil && assets.BuildOf(info).HasWindow
}
