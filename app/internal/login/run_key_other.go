//go:build !windows

package login

// runKey is asked for only on Windows.
func runKey() Item { return nil }
