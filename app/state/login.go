package state

import (
	"fmt"
	"os"
	"path/filepath"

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
	hasWindow := assets.ThisBuild().HasWindow
	if s.home.Host.OS == "windows" { // the lasting program is the console one
		windowed := filepath.Join(filepath.Dir(program), assets.AppName+".exe")
		if _, err := os.Stat(windowed); err == nil {
			program, hasWindow = windowed, true
		}
	}
	command := []string{program, "--" + TrayFlag}
	if !hasWindow {
		command = []string{program, "start"}
		remark = "This build has no window, so it is the server that will start at login."
	}
	return remark, login.Of(s.home.Host).Set(append(command, s.home.Flag()...))
}
