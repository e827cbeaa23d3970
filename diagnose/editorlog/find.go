package editorlog

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// mostFiles bounds the reading where an editor writes a new file at each start.
const mostFiles = 20

type logFile struct {
	path    string
	written time.Time
}

// filesOf lists the logs that may tell of the entry and were written since a time, the latest first.
func (r *Reader) filesOf(entry ideconfig.Entry, since time.Time) []logFile {
	log := entry.File.Editor.Log
	patterns := log.Paths
	if entry.File.Level() != ideconfig.UserLevel {
		patterns = log.ProjectPaths
	}
	name := entry.Name
	if log.NameDrops != "" {
		name = regexp.MustCompile(log.NameDrops).ReplaceAllLiteralString(name, log.NamePuts)
	}
	placeholders := strings.NewReplacer("{name}", name, "{project}", filepath.Base(entry.File.Project))
	return r.latestFiles(patterns, placeholders, since)
}

func (r *Reader) latestFiles(patterns []editors.Path, placeholders *strings.Replacer, since time.Time) (files []logFile) {
	for _, pattern := range patterns {
		for _, path := range r.expand(pattern, placeholders) {
			info, err := os.Stat(path)
			if err == nil && info.Mode().IsRegular() && info.ModTime().After(since) {
				files = append(files, logFile{path: path, written: info.ModTime()})
			}
		}
	}
	slices.SortFunc(files, func(a, b logFile) int { return b.written.Compare(a.written) })
	return files[:min(len(files), mostFiles)]
}

// expand compares a server's name only with the names that a folder has. So it is never a path or a pattern itself.
func (r *Reader) expand(pattern editors.Path, placeholders *strings.Replacer) []string {
	parts := strings.Split(string(pattern), "/")
	base := r.folderOf(parts[0])
	if !filepath.IsAbs(base) {
		return nil
	}
	places := []string{base}
	for _, part := range parts[1:] {
		var deeper []string
		for _, place := range places {
			for _, name := range r.namesLike(part, place, placeholders) {
				deeper = append(deeper, filepath.Join(place, name))
			}
		}
		places = deeper
	}
	return places
}

func (r *Reader) folderOf(variable string) string {
	switch variable {
	case "$HOME":
		return r.Host.Home
	case "$CONFIG":
		return r.Host.ConfigDir()
	}
	return r.Host.Getenv(strings.TrimPrefix(variable, "$"))
}

// namesLike takes a part of a path, with at most one *.
func (r *Reader) namesLike(part, folder string, placeholders *strings.Replacer) (names []string) {
	if !strings.ContainsAny(part, "*{") {
		return []string{part}
	}
	start, end, hasStar := strings.Cut(part, "*")
	start, end = placeholders.Replace(start), placeholders.Replace(end)
	for _, child := range r.childrenOf(folder) {
		rest, hasStart := strings.CutPrefix(child.Name(), start)
		if hasStart && (rest == "" && !hasStar || hasStar && strings.HasSuffix(rest, end)) {
			names = append(names, child.Name())
		}
	}
	return names
}

func (r *Reader) childrenOf(folder string) []os.DirEntry {
	if known, isKnown := r.folders.Load(folder); isKnown {
		return known.([]os.DirEntry)
	}
	children, _ := os.ReadDir(folder) // most editors are not installed
	r.folders.Store(folder, children)
	return children
}
