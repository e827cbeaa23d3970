package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcpdesk/runtime/wait"
)

const (
	sourceInterval = 400 * time.Millisecond
	// mostFilesWatched counts every file and folder that has to be looked at.
	mostFilesWatched = 20_000
)

var (
	// Only these count as source, since a server that wrote its own data or log would otherwise restart for ever.
	sourceExtensions = strings.Fields(".py .js .mjs .cjs .ts .mts .cts .jsx .tsx .go .rs .rb .php .java .kt .cs .fs .swift " +
		".c .cc .cpp .h .ex .exs .lua .pl .sh .ps1 .dart .zig .jar .dll")
	foldersOfOthers = []string{"node_modules", "venv", "__pycache__", "site-packages", "vendor", "target", "obj"}
)

func isSource(path string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(path)))
}

// SourceFolder is a guess at where a server's source is: beside a script that its command names, or else where it starts.
// It is empty if there is no telling.
func (t Target) SourceFolder() string {
	for _, word := range append([]string{t.server.Command}, t.server.Args...) {
		if !filepath.IsAbs(word) {
			word, _ = filepath.Abs(filepath.Join(t.server.Dir, word)) // without a folder it is not found
		}
		if info, err := os.Stat(word); err == nil && !info.IsDir() && isSource(word) {
			return filepath.Dir(word)
		}
	}
	return cmp.Or(t.folder, t.server.Dir)
}

// WatchSources restarts the server whenever a source file in the folder changes, or the server's own program does.
// An empty folder ends that.
func (c *Connection) WatchSources(ctx context.Context, folder string) error {
	var stamp uint64
	watched := sources{folder: folder, program: c.View().server.Command}
	if folder != "" {
		var err error
		if watched.folder, err = c.service.Home.ProjectFolder(folder); err != nil {
			return err
		}
		if stamp, err = watched.stamp(ctx); err != nil {
			return err
		}
	}
	life, end := context.WithCancel(c.life)
	c.update(func() {
		if c.endWatch != nil {
			c.endWatch()
		}
		c.endWatch, c.view.Watching = end, watched.folder
	})
	if folder != "" {
		go c.restartOnChanges(life, watched, stamp)
	}
	return nil
}

// restartOnChanges waits until the files have held still for a moment, as a build writes several.
func (c *Connection) restartOnChanges(life context.Context, watched sources, started uint64) {
	last := started
	for wait.Sleep(life, sourceInterval) {
		now, err := watched.stamp(life)
		if err == nil && now == last && now != started {
			started = now
			go c.startAgain(c.life) //nolint:errcheck // the view has the problem, and the next change ends a start that hangs
		}
		last = now
	}
}

type sources struct{ folder, program string }

var errTooManyFiles = fmt.Errorf("the folder has more than %d files: choose the one that has only the server's source", mostFilesWatched)

// stamp changes whenever a source file is written, added or removed.
func (s sources) stamp(ctx context.Context) (uint64, error) {
	hash := fnv.New64a()
	add := func(path string) {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	add(s.program)
	count := 0
	// The final separator lets the folder be a link.
	root := s.folder + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		count++
		switch {
		case count > mostFilesWatched:
			return errTooManyFiles
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
			return nil
		case err != nil:
			return err
		case entry.IsDir() && path != root && (entry.Name()[0] == '.' || slices.Contains(foldersOfOthers, entry.Name())):
			return fs.SkipDir
		case isSource(path):
			add(path)
		}
		return ctx.Err()
	})
	return hash.Sum64(), err
}
