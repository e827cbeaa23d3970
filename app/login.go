package app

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
func (a *App) startsAtLogin() bool {
	_, err := os.Stat(login.Of(a.host).Program())
	return err == nil
}

func (a *App) setStartAtLogin(on bool) (remark string, err error) {
	var command []string
	if item := login.Of(a.host); !on {
		err = item.Remove()
	} else if command, remark, err = a.loginCommand(); err == nil {
		err = item.Set(append(command, a.homeFlag()...))
	}
	if err != nil {
		return "", fmt.Errorf("cannot change what starts at login: %w", err)
	}
	return remark, nil
}

func (a *App) loginCommand() (command []string, remark string, _ error) {
	program, err := a.installProgram()
	hasWindow := assets.ThisBuild().HasWindow
	if a.host.OS == "windows" { // the lasting program is the console one
		windowed := filepath.Join(filepath.Dir(program), assets.AppName+".exe")
		if _, missing := os.Stat(windowed); missing == nil {
			program, hasWindow = windowed, true
		}
	}
	if !hasWindow {
		return []string{program, "start"}, "This build has no window, so it is the server that will start at login.", err
	}
	return []string{program, "--" + TrayFlag}, "", err
}
