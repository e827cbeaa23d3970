package ideconfig

import (
	"fmt"
	"path/filepath"
)

// parseToEdit starts a file that is missing or empty with what its editor needs there.
func (f File) parseToEdit(found content) (document, error) {
	dialect := f.Dialect()
	if len(found.data) == 0 && !f.IsParked() {
		return parse([]byte(dialect.Preamble), dialect.Format)
	}
	return parse(found.data, dialect.Format)
}

// checkCreating refuses to make a file that would put the user's older one out of use.
func (f File) checkCreating(before content) error {
	if before.exists || f.spec == nil || f.spec.Supersedes == "" {
		return nil
	}
	if !exists(filepath.Join(filepath.Dir(f.Path), f.spec.Supersedes)) {
		return nil
	}
	reason := fmt.Errorf("once this file exists, %s stops reading your settings in %s", f.Editor.Name, f.spec.Supersedes)
	return &FileError{Path: f.Path, Err: reason, Next: "Move those settings to this file first, or register the server in a project."}
}
