package cli

import (
	"bufio"
	"io"
	"io/fs"
	"os"
	"runtime"

	"golang.org/x/term"
)

// person is somebody at a terminal, to whom a question can be put.
type person struct {
	keyboard *bufio.Reader
	screen   io.Writer
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// findPerson returns nil if the command does not run in a terminal. Data that is piped in does not change that,
// but stdin from the null device says that nobody is to be asked.
func findPerson(stdin *bufio.Reader) *person {
	if isTerminal(os.Stdin) {
		return &person{keyboard: stdin, screen: os.Stderr}
	}
	if info, err := os.Stdin.Stat(); err != nil || info.Mode()&fs.ModeCharDevice != 0 {
		return nil
	}
	screen := os.Stderr
	if !isTerminal(screen) {
		screen = os.Stdout
	}
	if !isTerminal(screen) {
		return nil
	}
	keyboard, err := os.Open(keyboardDevice()) // it stays open until the process ends
	if err != nil {
		return nil
	}
	return &person{keyboard: bufio.NewReader(keyboard), screen: screen}
}

func keyboardDevice() string {
	if runtime.GOOS == "windows" {
		return "CONIN$"
	}
	return "/dev/tty"
}
