// Package editorlog reads in an editor's own log how its last start of a server went.
package editorlog

import (
	"cmp"
	"encoding/json"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// tailBytes is how much of a log's end is read.
const tailBytes = 256 << 10

// Reader serves one diagnosis, as it lists each folder only once. Any number of goroutines may use it.
type Reader struct {
	Host ideconfig.Host
	// UsesIn reports whether the editor goes by the entry when it runs in a folder, and not by a namesake.
	UsesIn func(entry ideconfig.Entry, folder string) bool

	folders sync.Map // a folder's path → []os.DirEntry
}

// Launch is one start of a server by its editor. Its texts are not masked.
type Launch struct {
	At  time.Time
	Log string // the file's path
	// Failure is the editor's reason for giving up. It is empty if the server answered, or may still do so.
	Failure string
	Stderr  string
}

// Latest is the editor's last launch of the entry, if that was after since.
func (r *Reader) Latest(entry ideconfig.Entry, since time.Time) (latest Launch, found bool) {
	if entry.File.Editor == nil || entry.File.Editor.Log == nil {
		return Launch{}, false
	}
	files := r.filesOf(entry, since)
	if len(files) == 0 {
		return Launch{}, false
	}
	format := formatOf(entry.File.Editor.Log, entry.Name)
	isUsedIn := func(folder string) bool { return r.UsesIn(entry, folder) }
	for _, file := range files {
		launch := format.lastLaunch(readTail(file.path), isUsedIn)
		if launch.At.After(since) && launch.At.After(latest.At) {
			latest, found = launch, true
			latest.Log = file.path
		}
	}
	return latest, found
}

// readTail gives no lines for a file that cannot be read.
func readTail(path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-tailBytes, io.SeekEnd) // a shorter file is read from its start
	tail, _ := io.ReadAll(io.LimitReader(file, tailBytes))
	return strings.Split(strings.ReplaceAll(string(tail), "\r", ""), "\n")
}

// format is an editors.Log for one server.
type format struct {
	started, worked, failed, stderr *regexp.Regexp
	escaped                         bool
}

func formatOf(log *editors.Log, server string) format {
	const noLine = `\n`
	name := regexp.QuoteMeta(strings.ToValidUTF8(server, ""))
	compile := func(pattern string) *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(cmp.Or(pattern, noLine), "{name}", name))
	}
	return format{
		started: compile(log.Started), worked: compile(log.Worked), failed: compile(log.Failed), stderr: compile(log.Stderr),
		escaped: log.Escaped,
	}
}

// lastLaunch is zero if the lines have none.
func (f format) lastLaunch(lines []string, isUsedIn func(folder string) bool) Launch {
	end := len(lines)
	for i, line := range slices.Backward(lines) {
		if !f.started.MatchString(line) {
			continue
		}
		if folder := f.groupIn(line, f.started); folder == "" || isUsedIn(folder) {
			return f.launchIn(lines[i:end])
		}
		end = i
	}
	return Launch{}
}

// launchIn takes the lines of one launch, from the one that starts it.
func (f format) launchIn(lines []string) Launch {
	launch := Launch{At: timeIn(lines[0])}
	if slices.ContainsFunc(lines, f.worked.MatchString) {
		return launch
	}
	var printed []string
	for _, line := range lines[1:] {
		launch.Failure = cmp.Or(launch.Failure, f.groupIn(line, f.failed))
		if text := f.groupIn(line, f.stderr); text != "" {
			printed = append(printed, text)
		}
	}
	launch.Stderr = strings.Join(printed, "\n")
	return launch
}

func (f format) groupIn(line string, pattern *regexp.Regexp) string {
	match := pattern.FindStringSubmatch(line)
	if len(match) < 2 {
		return ""
	}
	text := match[1]
	if f.escaped {
		_ = json.Unmarshal([]byte(`"`+text+`"`), &text) // what is not JSON stays as it is
	}
	return strings.TrimSpace(text)
}

var timestamp = regexp.MustCompile(`(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?)(Z?)`)

// timeIn takes a time with no Z for a local one. It is zero if the line has none.
func timeIn(line string) time.Time {
	match := timestamp.FindStringSubmatch(line)
	if match == nil {
		return time.Time{}
	}
	zone := time.Local
	if match[3] == "Z" {
		zone = time.UTC
	}
	at, _ := time.ParseInLocation(time.DateTime, match[1]+" "+match[2], zone)
	return at
}
