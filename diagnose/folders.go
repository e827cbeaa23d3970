package diagnose

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// doubtFolder finds an entry that was written for another working folder than the one that its editor uses.
func (r *run) doubtFolder(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	if entry.Command == "" || entry.File.Editor == nil {
		return nil
	}
	if entry.Cwd != "" && entry.File.Dialect().NoCwd {
		return r.doubtIgnoredCwd(entry, filled)
	}
	for _, folder := range []string{r.Project, r.Host.Home} {
		missed := pathsOnlyIn(folder, filled)
		if folder == "" || len(missed) == 0 {
			continue
		}
		isUndefined := entry.File.Level() == ideconfig.UserLevel && entry.File.Launcher().UserFolder == editors.AnyFolder
		start := "starts the server in " + filled.Cwd
		if isUndefined {
			start = "starts a server in no particular folder"
		}
		detail := fmt.Sprintf("%s has the relative path %s, which is in %s, and %s %s.", subjectOf(entry), missed[0], folder, entry.File.Editor.Name, start)
		check := warn(causeRelativePath, detail, "Give the full path.").mendedBy(patch("Use the full path", entry.WithFullPaths(folder, missed)))
		found := doubted("folder", "Working folder", check, failedStart)
		found.onlyAsCause = !isUndefined // the server may well look for it elsewhere
		return found
	}
	return nil
}

func (r *run) doubtIgnoredCwd(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	meant := r.Host.MeantFolder(entry, r.Project)
	if meant == filled.Cwd {
		return nil
	}
	detail := fmt.Sprintf(`%s has "cwd", which is ignored: %s starts the server in %s.`, subjectOf(entry), entry.File.Editor.Name, filled.Cwd)
	check := warn(causeCwdIgnored, detail, `Give the server's files by their full paths, and remove "cwd".`)
	if missed := pathsOnlyIn(meant, filled); len(missed) > 0 {
		check.Next = "Give the full path: " + filepath.Join(meant, missed[0]) + "."
		if inProject, err := filepath.Rel(entry.File.Project, meant); err == nil && filepath.IsLocal(inProject) {
			meant = inProject // which serves on every machine
		}
		check = check.mendedBy(patch("Use the full path", entry.WithFullPaths(meant, missed)))
	}
	return doubted("folder", "Working folder", check, failedStart)
}

// pathsOnlyIn lists the entry's relative paths that lead somewhere from folder, and nowhere from its real working folder.
func pathsOnlyIn(folder string, filled ideconfig.Filled) []string {
	found := filled.RelativePathsIn(filled.Cwd)
	return slices.DeleteFunc(filled.RelativePathsIn(folder), func(path string) bool { return slices.Contains(found, path) })
}

// doubtTilde finds a ~ that only a shell would have expanded.
func (r *run) doubtTilde(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	if entry.Command == "" || entry.File.Editor == nil {
		return nil
	}
	for _, path := range slices.Concat([]string{filled.Command, entry.Cwd}, filled.Args) {
		rest, inHome := strings.CutPrefix(filepath.ToSlash(path), "~/")
		if _, err := os.Stat(filepath.Join(r.Host.Home, rest)); !inHome || err != nil || entry.File.Launcher().ExpandsHome {
			continue
		}
		home, next := r.Host.Home, "Write the full path of your home folder in place of the ~."
		if variable := entry.File.HomeVariable(); variable != "" && r.Host.IsCommitted(entry.File) {
			home, next = variable, "Write "+variable+" in place of the ~."
		}
		detail := fmt.Sprintf("%s has %s, and %s does not expand ~ as a shell does.", subjectOf(entry), path, entry.File.Editor.Name)
		check := warn(causeTilde, detail, next).mendedBy(patch("Expand the ~", entry.Patch().WithHome(home)))
		found := doubted("tilde", "Paths", check, failedStart)
		found.onlyAsCause = true // many servers expand it by themselves
		return found
	}
	return nil
}
