//go:build cgo && !e2e

package ui

import (
	"context"

	"fyne.io/fyne/v2"
)

// reportControls does nothing in the released program. See controls_e2e.go.
func reportControls(context.Context, fyne.Window) {}
