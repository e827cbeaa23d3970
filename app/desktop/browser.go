package desktop

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
)

// ChosenBrowser is the command in $BROWSER, or is empty.
func ChosenBrowser() string { return strings.TrimSpace(os.Getenv("BROWSER")) }

// HasBrowser reports whether a web page can be opened for the user. Over SSH, as a rule, none can.
func HasBrowser() bool {
	return ChosenBrowser() != "" || runtime.GOOS != "linux" || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
}

// Browse opens a web address in $BROWSER, or else in the desktop's browser. No shell sees the address.
func Browse(address string) error {
	if !HasBrowser() {
		return errors.New("there is no desktop here, and $BROWSER is not set")
	}
	if ChosenBrowser() == "" {
		return Open(address)
	}
	words := browserCommand(ChosenBrowser())
	if len(words) == 0 {
		return fmt.Errorf("the program in $BROWSER, %s, was not found", ChosenBrowser())
	}
	if at := slices.Index(words, "%s"); at > 0 {
		words[at] = address
	} else {
		words = append(words, address)
	}
	browser := exec.Command(words[0], words[1:]...) //nolint:noctx // it outlives us
	if err := browser.Start(); err != nil {
		return err
	}
	go func() { _ = browser.Wait() }() // the user sees what it does
	return nil
}

// browserCommand reads $BROWSER as a path, as a command with arguments, or as a list of those to try.
func browserCommand(chosen string) []string {
	for _, candidate := range append([]string{chosen}, strings.Split(chosen, string(os.PathListSeparator))...) {
		for _, words := range [][]string{{candidate}, strings.Fields(candidate)} {
			if len(words) == 0 {
				continue
			}
			if _, err := exec.LookPath(words[0]); err == nil {
				return words
			}
		}
	}
	return nil
}
