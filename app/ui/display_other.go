//go:build cgo && (!linux || wayland)

package ui

// checkDisplay has nothing to try where there is no X server.
func checkDisplay() error { return nil }
