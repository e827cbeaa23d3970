package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"
)

// person is somebody at a terminal, to whom a question can be put.
type person struct {
	keyboard *bufio.Reader
	device   *os.File // the keyboard's
	screen   io.Writer
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// findPerson returns nil if the command does not run in a terminal. Data that is piped in does not change that,
// but stdin from the null device says that nobody is to be asked.
func findPerson(stdin *bufio.Reader) *person {
	if isTerminal(os.Stdin) {
		return &person{keyboard: stdin, device: os.Stdin, screen: os.Stderr}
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
	return &person{keyboard: bufio.NewReader(keyboard), device: keyboard, screen: screen}
}

func keyboardDevice() string {
	if runtime.GOOS == "windows" {
		return "CONIN$"
	}
	return "/dev/tty"
}

func (t *terminal) canAsk() bool { return t.person() != nil }

// confirm asks a question. With nobody there to answer, the answer is no unless --yes was given.
func (t *terminal) confirm(ctx context.Context, question string) bool {
	if t.yes || !t.canAsk() || ctx.Err() != nil {
		t.unaskedQuestion = question
		return t.yes
	}
	answer, _ := t.askLine(ctx, question+" [y/N]") // the end of input is a no
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

// consent is confirm in the form that services take.
func (t *terminal) consent(ctx context.Context) func(question string) bool {
	return func(question string) bool { return t.confirm(ctx, question) }
}

// askLine is for when canAsk holds. It is not ok if the input or ctx ends first.
func (t *terminal) askLine(ctx context.Context, prompt string) (line string, ok bool) {
	fmt.Fprint(t.person().screen, sanitize(prompt), " ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := t.person().keyboard.ReadString('\n') // it is empty only at the end of input
		answers <- answer
	}()
	select {
	case answer := <-answers:
		return strings.TrimSpace(answer), answer != ""
	case <-ctx.Done():
		return "", false
	}
}

// askSecret does not echo what is typed.
func (p *person) askSecret(title string) (string, error) {
	fmt.Fprint(p.screen, sanitize(title), ": ")
	defer fmt.Fprintln(p.screen)
	secret, err := term.ReadPassword(int(p.device.Fd()))
	return string(secret), err
}
