package registry

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"
)

const copyFormat = 1

// State is how a copy stands. It is the first line of the copy's file. An index follows, with a line for each row, and then the rows.
type State struct {
	Version int    `json:"version"`
	URL     string `json:"url"`
	Rows    int    `json:"rows"`
	// Refreshed is when the copy was last whole and up to date. It is zero if it never was.
	Refreshed time.Time `json:"refreshed,omitzero"`
	// Since is from when the next refresh must ask for changes. Cursor is where an interrupted one goes on, which began at Began.
	Since  time.Time `json:"since,omitzero"`
	Cursor string    `json:"cursor,omitempty"`
	Began  time.Time `json:"began,omitzero"`

	IndexBytes int `json:"index_bytes"`
}

// Copy is the latest version of every server in a registry. A search reads only its index.
type Copy struct {
	State
	index []indexLine
	rows  io.ReaderAt
	file  *os.File
}

// indexLine has its texts folded for a search.
type indexLine struct {
	offset, length                   int
	status, name, about, releaseKeys string
}

// Open takes a file that is missing, damaged or from another registry for an empty copy. The caller must Close it.
func Open(path, registryURL string) *Copy {
	empty := &Copy{State: State{Version: copyFormat, URL: registryURL}}
	file, err := os.Open(path)
	if err != nil {
		return empty
	}
	opened := &Copy{file: file}
	if !opened.readIndex() || opened.URL != registryURL {
		file.Close()
		return empty
	}
	return opened
}

func (c *Copy) readIndex() (isSound bool) {
	reader := bufio.NewReader(c.file)
	header, _ := reader.ReadBytes('\n') // one that is cut off does not parse
	info, err := c.file.Stat()
	if err != nil || json.Unmarshal(header, &c.State) != nil || c.Version != copyFormat {
		return false
	}
	var index strings.Builder
	index.Grow(max(0, min(c.IndexBytes, int(info.Size()))))
	if _, err := io.CopyN(&index, reader, int64(c.IndexBytes)); err != nil {
		return false
	}
	start := int64(len(header) + c.IndexBytes)
	c.rows = io.NewSectionReader(c.file, start, info.Size()-start)
	c.index = make([]indexLine, 0, strings.Count(index.String(), "\n"))
	end := 0
	for line := range strings.Lines(index.String()) {
		field := func() (text string) {
			text, line, _ = strings.Cut(line, "\t")
			return text
		}
		length, err := strconv.Atoi(field())
		if err != nil || length <= 0 {
			return false
		}
		c.index = append(c.index, indexLine{offset: end, length: length, status: field(), name: field(), about: field(), releaseKeys: field()})
		end += length
	}
	return int64(end) == info.Size()-start
}

// Close lets go of the file.
func (c *Copy) Close() {
	if c.file != nil {
		c.file.Close()
	}
}

func (c *Copy) rawAt(line indexLine) []byte {
	raw := make([]byte, line.length)
	_, _ = c.rows.ReadAt(raw, int64(line.offset)) // a row that cannot be read has a fault
	return raw
}

func (c *Copy) rowsWhere(matches func(indexLine) bool) (rows []Row) {
	for _, line := range c.index {
		if matches(line) {
			rows = append(rows, decodeRow(c.rawAt(line)))
		}
	}
	return rows
}

// Named lists the rows with a whole name, or else those whose name ends in /name. Letter case does not count.
func (c *Copy) Named(name string) []Row {
	name = fold(name)
	if rows := c.rowsWhere(func(line indexLine) bool { return line.name == name }); len(rows) > 0 {
		return rows
	}
	return c.rowsWhere(func(line indexLine) bool { return strings.HasSuffix(line.name, "/"+name) })
}

// Offering lists the rows that have some version of a package.
func (c *Copy) Offering(release Release) []Row {
	key := " " + fold(release.Key()) + " "
	return c.rowsWhere(func(line indexLine) bool { return strings.Contains(line.releaseKeys, key) })
}

// save replaces the file whole, so that a search never sees half of it. rows are on one line each, by their names.
func save(path string, state State, rows map[string][]byte) error {
	var index, body bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		row, keys := decodeRow(rows[name]), " "
		for _, release := range row.Releases() {
			keys += fold(release.Key()) + " "
		}
		about := fold(row.Server.Title + " " + row.Server.Description)
		fmt.Fprintf(&index, "%d\t%s\t%s\t%s\t%s\t\n", len(rows[name])+1, fold(row.Status()), fold(name), about, keys)
		body.Write(rows[name])
		body.WriteByte('\n')
	}
	state.Rows, state.IndexBytes = len(rows), index.Len()
	header, _ := json.Marshal(state) // it holds only texts, numbers and times
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, slices.Concat(header, []byte("\n"), index.Bytes(), body.Bytes()), 0o600)
}
