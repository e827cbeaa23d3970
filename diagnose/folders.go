package diagnose

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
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
	check := r.keepingTheFolder(warn(causeCwdIgnored, detail, ""), entry)
	if missed := pathsOnlyIn(meant, filled); len(missed) > 0 {
		check.Next = "Give the full path: " + filepath.Join(meant, missed[0]) + "."
		check = check.mendedBy(patch("Use the full path", entry.WithFullPaths(r.folderToWrite(entry), missed)))
	}
	return doubted("folder", "Working folder", check, failedStart)
}

// keepingTheFolder gives a finding the remedy for a server that needs its working folder, and not only its own files.
func (r *run) keepingTheFolder(check Check, entry ideconfig.Entry) Check {
	check.Next, check.Repair, check.Fixable = "Start it through a script that changes to that folder first.", nil, false
	if info, err := os.Stat(r.Host.MeantFolder(entry, r.Project)); err != nil || !info.IsDir() || r.Host.OS == "windows" {
		return check
	}
	return check.mendedBy(patch("Change to the folder first", entry.StartedByShellIn(r.folderToWrite(entry))))
}

// folderToWrite is the entry's cwd in full or, within its project, relative to that, which serves on every machine.
func (r *run) folderToWrite(entry ideconfig.Entry) string {
	meant := r.Host.MeantFolder(entry, r.Project)
	if inProject, err := filepath.Rel(entry.File.Project, meant); err == nil && filepath.IsLocal(inProject) {
		return inProject
	}
	return meant
}

// tryFolderRepair keeps full paths as the repair of an ignored cwd only if the server then works.
func (r *run) tryFolderRepair(ctx context.Context, check Check, entry ideconfig.Entry) Check {
	if check.Cause != causeCwdIgnored || check.Repair == nil {
		return check
	}
	if missed := pathsOnlyIn(r.Host.MeantFolder(entry, r.Project), r.fill(entry)); len(missed) == 0 {
		return check // its repair already keeps the folder
	}
	mended, patched := entry, check.Repair.Patches[0]
	mended.Command, mended.Args = patched.Command, patched.Args
	if r.reachOnce(ctx, r.launchOf(mended), false).fault == nil {
		return check
	}
	return r.keepingTheFolder(check, entry)
}

// pathsOnlyIn lists the entry's relative paths that lead somewhere from folder, and nowhere from its real working folder.
func pathsOnlyIn(folder string, filled ideconfig.Filled) []string {
	found := filled.RelativePathsIn(filled.Cwd)
	return slices.DeleteFunc(filled.RelativePathsIn(folder), func(path string) bool { return slices.Contains(found, path) })
}

// homePrefix is the user's folder at the start of a path, as a shell takes it.
var homePrefix = regexp.MustCompile(`^(~|\$HOME)[/\\]`)

// doubtTilde finds a ~ or a $HOME that only a shell would have expanded.
func (r *run) doubtTilde(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	if entry.Command == "" || entry.File.Editor == nil {
		return nil
	}
	paths := append([]string{filled.Command}, filled.Args...)
	if _, err := os.Stat(filled.Cwd); err != nil {
		paths = append(paths, entry.Cwd)
	}
	for _, path := range paths {
		prefix := homePrefix.FindStringSubmatch(path)
		if prefix == nil {
			continue
		}
		written := prefix[1]
		if _, err := os.Stat(r.Host.Home + path[len(written):]); err != nil {
			continue
		}
		home, next := r.Host.Home, "Write the full path of your home folder in place of the "+written+"."
		if variable := entry.File.HomeVariable(); variable != "" && r.Host.IsCommitted(entry.File) {
			home, next = variable, "Write "+variable+" in place of the "+written+"."
		}
		detail := fmt.Sprintf("%s has %s, and %s does not expand %s as a shell does.", subjectOf(entry), path, entry.File.Editor.Name, written)
		mended := entry.PatchTexts(func(text string) string {
			if homePrefix.MatchString(text) && strings.HasPrefix(text, written) {
				return home + text[len(written):]
			}
			return text
		})
		check := warn(causeTilde, detail, next).mendedBy(patch("Write the folder out", mended))
		found := doubted("tilde", "Paths", check, failedStart)
		found.onlyAsCause = true // many servers expand it by themselves
		return found
	}
	return nil
}
