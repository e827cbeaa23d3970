package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
)

// fileFormat is the version of the files that this release writes.
const fileFormat = 1

// File is one of the app's own JSON files. People may edit it by hand, and their comments stay.
type File struct {
	path   string
	secret bool
}

// File is the file of that name in the home folder.
func (h Home) File(name string) File { return File{path: h.Path(name)} }

// Fault is an error in the file's content.
func (f File) Fault(err error) error {
	return &ideconfig.FileError{Path: f.path, Err: err, Next: "Correct the file, or move it aside to start afresh."}
}

// Read gives an empty document for a file that does not exist.
func (f File) Read() (*jsonc.Document, error) {
	document, err := ideconfig.ReadDocument(f.path)
	if syntax, ok := errors.AsType[*jsonc.SyntaxError](err); ok && f.secret {
		syntax.Reason = "this is not JSON" // the parser would quote what it found
	}
	if err != nil {
		return nil, err
	}
	var version int
	if document.Get("version").Decode(&version) != nil {
		return nil, f.Fault(document.Get("version").ErrorAt(`"version" must be a whole number`))
	}
	if version > fileFormat {
		return nil, &ideconfig.FileError{
			Path: f.path, Next: "Upgrade MCP Desk, or move the file aside.",
			Err: fmt.Errorf("a newer version of MCP Desk wrote it (format %d; this one reads up to %d)", version, fileFormat),
		}
	}
	return document, nil
}

// Update changes the file, one process at a time. A file that cannot be read is never written.
func (f File) Update(change func(*jsonc.Document) (*jsonc.Document, error)) error {
	runFolder := filepath.Join(filepath.Dir(f.path), "run")
	if err := os.MkdirAll(runFolder, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(runFolder, filepath.Base(f.path)+".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	document, err := f.Read()
	if err == nil {
		document, err = change(document)
	}
	if err == nil {
		document, err = document.Set(fileFormat, "version")
	}
	if err != nil {
		return err
	}
	return ideconfig.WriteDocument(f.path, document)
}
