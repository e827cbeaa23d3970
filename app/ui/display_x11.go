//go:build cgo && linux && !wayland

package ui

// #cgo LDFLAGS: -lX11
// #include <X11/Xlib.h>
import "C"

import "errors"

// checkDisplay tries the display first, because Fyne panics on one that it cannot open.
func checkDisplay() error {
	display := C.XOpenDisplay(nil)
	if display == nil {
		return errors.New("there is no display to open the window on (check DISPLAY): see `mcpdesk --help` for the commands")
	}
	C.XCloseDisplay(display)
	return nil
}
