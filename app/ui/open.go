//go:build cgo

package ui

import (
	"context"

	"mcpdesk/app/desktop"
)

// openOutside hands a file or a URL to the desktop's own program for it.
func openOutside(sh *shell, target string) {
	sh.jobs.run("Opening", func(context.Context) (func(), error) {
		if err := desktop.Open(target); err != nil {
			return nil, err
		}
		return func() { sh.status.say("Opened "+target, true) }, nil
	})
}
