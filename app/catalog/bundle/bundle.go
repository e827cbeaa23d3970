// Package bundle reads and unpacks .mcpb files: a zip with a server and its manifest. It runs nothing.
package bundle

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
)

// The limits are several times what a server with all of its Node or Python packages takes.
const (
	MaxBytes         = 500 << 20
	maxUnpackedBytes = 2 << 30
	maxFiles         = 100_000
	maxPathBytes     = 1000
	maxManifestBytes = 4 << 20
)

// Bundle is a file that has been checked.
type Bundle struct {
	Manifest
	// SHA256 is the file's.
	SHA256 string
	path   string
}

// Open checks the file's hash, if one is given, and every path and size in it.
func Open(path, wantedSHA256 string) (*Bundle, error) {
	opened := &Bundle{path: path, SHA256: strings.ToLower(strings.TrimSpace(wantedSHA256))}
	err := opened.read(func(archive *zip.Reader) (err error) {
		opened.Manifest, err = readManifest(archive)
		return err
	})
	return opened, err
}

// read checks the file anew each time, as it may have been replaced.
func (b *Bundle) read(use func(*zip.Reader) error) error {
	if info, err := os.Stat(b.path); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s is no file: check the path", b.path)
	} else if info.Size() > MaxBytes {
		return fmt.Errorf("the bundle is larger than the limit of %s", humanize.IBytes(MaxBytes))
	}
	file, err := os.Open(b.path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	if err != nil {
		return err
	}
	found := fmt.Sprintf("%x", hash.Sum(nil))
	if b.SHA256 != "" && found != b.SHA256 {
		return fmt.Errorf("the bundle's SHA-256 is %s, and should be %.64s. It is damaged or has been replaced: get it again", found, b.SHA256)
	}
	b.SHA256 = found
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // checkFiles names that path
		return errors.New("the file is no bundle, as it is not a zip archive: get it again")
	}
	if err := checkFiles(archive); err != nil {
		return fmt.Errorf("the bundle is refused, as %w", err)
	}
	return use(archive)
}

// nameOf has forward slashes, which archives that were made on Windows may lack.
func nameOf(file *zip.File) string { return strings.ReplaceAll(file.Name, `\`, "/") }

// checkFiles can go by the sizes that the archive declares, as reading a file fails past its declared size.
func checkFiles(archive *zip.Reader) error {
	if len(archive.File) > maxFiles {
		return fmt.Errorf("it has more than %d files", maxFiles)
	}
	var total uint64
	for _, file := range archive.File {
		name := nameOf(file)
		hasDrive := len(name) > 1 && name[1] == ':'
		switch total += min(file.UncompressedSize64, maxUnpackedBytes+1); {
		case !filepath.IsLocal(name) || hasDrive || len(name) > maxPathBytes:
			return fmt.Errorf("its path %.100q is too long, or leads out of its folder", name)
		case file.Mode().Type()&^fs.ModeDir != 0:
			return fmt.Errorf("%.100q in it is a link or a device", name)
		case total > maxUnpackedBytes:
			return fmt.Errorf("it would unpack to more than %s", humanize.IBytes(maxUnpackedBytes))
		}
	}
	return nil
}

// UnpackTo makes the folder whole, or not at all. One that exists is left, as its name has the bundle's hash.
func (b *Bundle) UnpackTo(folder string) error {
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(folder), 0o700); err != nil {
		return err
	}
	temporary, err := os.MkdirTemp(filepath.Dir(folder), ".unpacking")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temporary)
	if err := b.read(func(archive *zip.Reader) error { return b.unpackAll(archive, temporary) }); err != nil {
		return fmt.Errorf("the bundle could not be unpacked, so nothing was installed: %w", err)
	}
	return os.Rename(temporary, folder)
}

func (b *Bundle) unpackAll(archive *zip.Reader, folder string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range archive.File {
		if name := nameOf(file); !strings.HasSuffix(name, "/") && !file.Mode().IsDir() {
			if err := b.unpackFile(root, file); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Bundle) unpackFile(root *os.Root, file *zip.File) error {
	name, mode := path.Clean(nameOf(file)), fs.FileMode(0o600)
	if file.Mode()&0o111 != 0 || b.isProgram(name) { // an archive from Windows has no modes
		mode = 0o700
	}
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	from, err := file.Open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
