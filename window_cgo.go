//go:build cgo

package main

import "mcpdesk/app/ui"

var window = ui.Run
