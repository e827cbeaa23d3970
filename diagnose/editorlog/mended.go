package editorlog

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
)

// A copy of the editor's file belongs to a launch if it was made within this time before or after it.
const (
	copyBefore = time.Minute
	copyAfter  = time.Second
)

// HasChangedSince reports whether a launch's failure may have been mended: in the entry, or in a program or file that it names.
func (r *Reader) HasChangedSince(entry ideconfig.Entry, launched time.Time) bool {
	isNewer := func(path string) bool {
		if !filepath.IsAbs(path) {
			return false
		}
		info, err := os.Stat(path)
		return err == nil && !info.IsDir() && info.ModTime().After(launched)
	}
	if isNewer(entry.File.Path) && !r.wasTheSameAt(entry, launched) {
		return true
	}
	others := slices.Concat([]string{entry.EnvFile, entry.Command}, entry.Args)
	for _, part := range entry.Parts {
		others = append(others, part.File.Path)
	}
	return slices.ContainsFunc(others, isNewer)
}

// wasTheSameAt looks in the copy that the editor made of its file at that launch, if there is one.
func (r *Reader) wasTheSameAt(entry ideconfig.Entry, launched time.Time) bool {
	if entry.File.Level() == ideconfig.ProjectLevel {
		return false
	}
	copies := r.latestFiles(entry.File.Editor.Log.Copies, strings.NewReplacer(), launched.Add(-copyBefore))
	at := slices.IndexFunc(copies, func(each logFile) bool { return each.written.Before(launched.Add(copyAfter)) })
	if at < 0 {
		return false
	}
	file := entry.File
	file.Path = copies[at].path
	then, had := ideconfig.Read(file).Entry(entry.Name)
	return had && reflect.DeepEqual(then.Connection(), entry.Connection())
}
