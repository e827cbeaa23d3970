package native

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mcpdesk/runtime/internal/background"
)

const rotateLogAt = 5 << 20

func (s Server) logPath() string { return filepath.Join(s.Home, "server.log") }

// openLog opens the log for a new server, and says where that server's lines begin.
func (s Server) openLog() (log *os.File, start int64, err error) {
	if info, err := os.Stat(s.logPath()); err == nil {
		start = info.Size()
	}
	if start > rotateLogAt {
		if err := os.Rename(s.logPath(), s.logPath()+".1"); err == nil { // otherwise the log just grows
			start = 0
		}
	}
	log, err = os.OpenFile(s.logPath(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	return log, start, err
}

// Log returns the last lines of the server's log, from at most its last MiB.
func (s Server) Log(lines int) ([]string, error) {
	all, err := s.logFrom(0)
	return all[max(0, len(all)-lines):], err
}

func (s Server) lastLogLine(start int64) string {
	lines, _ := s.logFrom(start) // an unreadable log gets the same words as an empty one
	last := ""
	if len(lines) > 0 {
		last = strings.TrimPrefix(lines[len(lines)-1], "mcpdesk: ")
	}
	return cmp.Or(last, "it left nothing in "+s.logPath())
}

func (s Server) logFrom(start int64) ([]string, error) {
	lines := []string{}
	log, err := os.Open(s.logPath())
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
	offset := max(start, info.Size()-background.MaxLogRead)
	data, err := io.ReadAll(io.NewSectionReader(log, offset, background.MaxLogRead))
	return background.SplitLines(string(data)), err
}
