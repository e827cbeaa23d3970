// Package background is what the ticket server's two ways to run share: as a process, and as a container.
package background

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The limits on a start and a stop, how often their outcome is looked for, and how much of a log is read.
const (
	StartTimeout = 30 * time.Second
	StopGrace    = 5 * time.Second
	PollInterval = 5 * time.Millisecond
	MaxLogRead   = 1 << 20
)

// TakeLock waits for a file's lock. The caller must Close it.
func TakeLock(ctx context.Context, path string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	_, err := lock.TryLockContext(ctx, PollInterval)
	return lock, err
}

// SplitLines gives a log's lines without their ends.
func SplitLines(text string) []string {
	lines := []string{}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
