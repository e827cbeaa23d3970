// Package desktop deals with the user's desktop: it opens links, and keeps MCP Desk to one window.
package desktop

import (
	"fmt"
	"strings"
	"time"

	"github.com/pkg/browser"
)

// An opener's output is no result of ours. With nil it goes nowhere, and no pipe waits for the program opened.
func init() { browser.Stdout, browser.Stderr = nil, nil }

// Open hands a link or a file to whichever program the desktop has for it.
func Open(target string) error {
	open, what := browser.OpenFile, target
	if scheme, _, isLink := strings.Cut(target, "://"); isLink {
		open, what = browser.OpenURL, scheme+" links"
	}
	failed := make(chan error, 1)
	go func() { failed <- open(target) }()
	select {
	case err := <-failed:
		if err != nil {
			return fmt.Errorf("this desktop has no program that opens %s (%w)", what, err)
		}
	case <-time.After(2 * time.Second): // some openers stay as long as the program does
	}
	return nil
}
