package ideconfig

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"mcpdesk/ideconfig/jsonc"
)

const maxFileBytes = 64 << 20

// FileError says which file could not be read or written, why, and what to do.
type FileError struct {
	Path string
	Err  error
	Next string
}

func (e *FileError) Error() string { return fmt.Sprintf("%s: %v. %s", e.Path, e.Err, e.Next) }

func (e *FileError) Unwrap() error { return e.Err }

func fileError(path string, err error) *FileError {
	if known, ok := errors.AsType[*FileError](err); ok {
		return known
	}
	next := "Fix that and try again."
	switch {
	case errors.As(err, new(*jsonc.SyntaxError)):
		next = "Correct the file there and try again."
	case errors.Is(err, errChanged):
		next = "Try again."
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		next = "The disk is full: free some space and try again."
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		next = "Give this user access to the file and its folder, and try again."
	}
	// The system's own message would name a temporary file, or repeat the path.
	if direct, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one has context worth keeping
		err = direct.Err
	}
	return &FileError{Path: path, Err: err, Next: next}
}

// content is a file's bytes, or the fact that there is no file.
type content struct {
	data   []byte
	exists bool
}

func (c content) equal(other content) bool {
	return c.exists == other.exists && bytes.Equal(c.data, other.data)
}

func (c content) hash() string {
	if !c.exists {
		return "absent"
	}
	return fmt.Sprintf("%x", sha256.Sum256(c.data))
}

func readContent(path string) (content, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return content{}, nil
	case err != nil:
		return content{}, err
	case !info.Mode().IsRegular():
		return content{}, errors.New("it is not an ordinary file")
	case info.Size() > maxFileBytes:
		return content{}, fmt.Errorf("it is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	return content{data: data, exists: true}, err
}

// ReadDocument parses a JSON file that people may edit. A missing file is an empty object.
// Its error is a *FileError.
func ReadDocument(path string) (*jsonc.Document, error) {
	found, err := readContent(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	document, err := jsonc.Parse(found.data)
	if err != nil {
		return nil, fileError(path, err)
	}
	return document, nil
}

// WriteDocument replaces a file atomically. Its permissions stay, and so does a symbolic link to it.
func WriteDocument(path string, document *jsonc.Document) error {
	found, err := readContent(path)
	if err != nil {
		return fileError(path, err)
	}
	replacement := swap{path: path, from: found, to: content{data: document.Bytes(), exists: true}, mode: privateFile}
	if err := replacement.run(); err != nil {
		return fileError(path, err)
	}
	return nil
}

// realPath follows symbolic links, even to a file or through a folder that does not exist yet.
func realPath(path string) string {
	const maxLinks = 40
	for range maxLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		folder := filepath.Dir(path)
		if folder == path {
			break
		}
		folder = realPath(folder)
		target, err := os.Readlink(path)
		if err != nil || isLinkLoop(path) {
			return filepath.Join(folder, filepath.Base(path))
		}
		path = absoluteFrom(folder, target)
	}
	return path
}

// leadToSameFile compares real paths only where a cheaper look cannot tell, as an edit compares every pair of its files.
func leadToSameFile(a, b string) bool {
	if a == b {
		return true
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	areTwoFiles := firstErr == nil && secondErr == nil && !os.SameFile(first, second)
	onlyOneExists := (firstErr == nil) != (secondErr == nil)
	return !areTwoFiles && !onlyOneExists && realPath(a) == realPath(b)
}

// absoluteFrom joins a relative path to folder, and leaves an absolute one as it is.
func absoluteFrom(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

func isLinkLoop(path string) bool {
	_, err := os.Stat(path)
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}

const (
	privateFile  fs.FileMode = 0o600
	sharedFile   fs.FileMode = 0o644
	othersAccess fs.FileMode = 0o077
)

// checkWritable refuses a read-only file. A rename would replace it all the same, against its owner's wish.
func checkWritable(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // a new file; any other fault shows when it is written
	}
	if info.Mode().Perm()&0o200 == 0 {
		return &FileError{Path: path, Err: errors.New("it is read-only"), Next: "Make it writable and try again."}
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// missingFolders lists the folders that must be made to hold path, innermost first.
func missingFolders(path string) []string {
	var missing []string
	for folder := filepath.Dir(path); !exists(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		missing = append(missing, folder)
	}
	return missing
}

// removeEmpty removes folders that we made, unless something has been put in them since.
func removeEmpty(folders []string) {
	for _, folder := range folders {
		_ = os.Remove(folder)
	}
}

// takeLockFolder waits for its turn among the writers of an editor's file. Like them, it takes over
// a lock that has been held for ten seconds.
func takeLockFolder(path string) (release func(), err error) {
	const staleAfter = 10 * time.Second
	lock := path + ".lock"
	deadline := time.Now().Add(staleAfter + time.Second)
	for time.Now().Before(deadline) {
		err := os.Mkdir(lock, 0o700)
		if err == nil {
			return func() { _ = os.Remove(lock) }, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		if info, err := os.Stat(lock); err == nil && info.IsDir() && time.Since(info.ModTime()) > staleAfter {
			_ = os.RemoveAll(lock) // if this fails, the wait runs out
		}
		time.Sleep(20 * time.Millisecond)
	}
	return nil, fmt.Errorf("the editor is holding %s", lock)
}
