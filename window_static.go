//go:build !cgo

package main

import "mcpdesk/app/cli"

// The static build has every command, and no window: Fyne needs cgo.
var window cli.Window
