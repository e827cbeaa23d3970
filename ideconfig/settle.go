package ideconfig

import (
	"errors"
	"os"
	"time"

	"mcpdesk/ideconfig/editors"
)

// Many programs save in place: they empty the file, and then write it again. An edit that is planned from the
// file in between would replace all the rest of it.
const (
	// settleTime is how long an empty or unreadable file may take to become whole again.
	settleTime = time.Second
	// quietTime is how long a TOML or YAML file must have rested. Half of one usually parses, so its text proves nothing.
	quietTime = 500 * time.Millisecond
	// maxWait is how long an edit waits for a file, whatever the reason.
	maxWait      = 5 * time.Second
	pollInterval = 3 * time.Millisecond
)

func errStillBeingSaved(path string) error {
	return &FileError{Path: path, Err: errors.New("another program is still saving it"), Next: "Try again when that has finished."}
}

// readSettled reads a file that is to be edited, and waits while another program seems to be saving it.
func readSettled(path string, format editors.Format) (content, error) {
	deadline := time.Now().Add(maxWait)
	for time.Now().Before(deadline) {
		found, err := readContent(path)
		if err != nil || !found.exists || !mayBeHalfSaved(path, found, format) {
			return found, err
		}
		time.Sleep(pollInterval)
	}
	return content{}, errStillBeingSaved(path)
}

func mayBeHalfSaved(path string, found content, format editors.Format) bool {
	parsed, err := parse(found.data, format)
	looksWhole := err == nil && !parsed.IsBlank()
	if looksWhole && format == editors.JSON {
		return false // JSON ends with its closing brace
	}
	if isOpenForWriting(path) {
		return true
	}
	info, err := os.Stat(path)
	if err != nil || info.Size() != int64(len(found.data)) {
		return true
	}
	return !looksWhole && touchedWithin(path, settleTime)
}

// awaitQuiet returns once nobody has written to the file for a while.
func awaitQuiet(path string) error {
	deadline := time.Now().Add(maxWait)
	for touchedWithin(path, quietTime) {
		if time.Now().After(deadline) {
			return errStillBeingSaved(path)
		}
		time.Sleep(pollInterval)
	}
	return nil
}

func touchedWithin(path string, span time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < span
}
