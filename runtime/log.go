package runtime

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	rotateLogAt = 5 << 20
	maxLogRead  = 1 << 20
)

func (n Native) logPath() string { return filepath.Join(n.Home, "server.log") }

// openLog opens the log for a new server, and says where that server's lines begin.
func (n Native) openLog() (log *os.File, start int64, err error) {
	if info, err := os.Stat(n.logPath()); err == nil {
		if start = info.Size(); start > rotateLogAt && os.Rename(n.logPath(), n.logPath()+".1") == nil {
			start = 0
		}
	}
	log, err = os.OpenFile(n.logPath(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	return log, start, err
}

// Log returns the last lines of the server's log, from at most its last MiB.
func (n Native) Log(lines int) ([]string, error) {
	all, err := n.logFrom(0)
	return all[max(0, len(all)-lines):], err
}

func (n Native) lastLogLine(start int64) string {
	lines, _ := n.logFrom(start) // an unreadable log gets the same words as an empty one
	last := ""
	if len(lines) > 0 {
		last = strings.TrimPrefix(lines[len(lines)-1], "mcpdesk: ")
	}
	return cmp.Or(last, "it left nothing in "+n.logPath())
}

func (n Native) logFrom(start int64) ([]string, error) {
	lines := []string{}
	log, err := os.Open(n.logPath())
	if errors.Is(err, fs.ErrNotExist) {
		return lines, nil
	}
	if err != nil {
		return lines, err
	}
	defer log.Close()
	info, err := log.Stat()
	if err != nil {
		return lines, err
	}
	data, err := io.ReadAll(io.NewSectionReader(log, max(start, info.Size()-maxLogRead), maxLogRead))
	return splitLines(string(data)), err
}

func splitLines(text string) []string {
	lines := []string{}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
