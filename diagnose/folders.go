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
func (i inspector) doubtFolder(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	if entry.Command == "" || entry.File.Editor == nil {
		return nil
	}
	if entry.Cwd != "" && entry.File.Dialect().NoCwd {
		return i.doubtIgnoredCwd(entry, filled)
	}
	for _, folder := range []string{i.project, i.host.Home} {
		missed := pathsOnlyIn(folder, filled)
		if folder == "" || len(missed) == 0 {
			continue
		}
		isUndefined := entry.File.Level() == ideconfig.UserLevel && entry.File.Launcher().UserFolder == editors.AnyFolder
		start := "starts the server in " + filled.Cwd
		if isUndefined {
			start = "starts a server in no particular folder"
		}
		detail := fmt.Sprintf("%s has the relative path %s, which is in %s, and %s %s.", SubjectOf(entry), missed[0], folder, entry.File.Editor.Name, start)
		check := Warned(causeRelativePath, detail, "Give the full path.").MendedBy(patching("Use the full path", entry.WithFullPaths(folder, missed)))
		found := doubted("folder", "Working folder", check, failedStart)
		found.onlyAsCause = !isUndefined // the server may well look for it elsewhere
		return found
	}
	return nil
}

func (i inspector) doubtIgnoredCwd(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
	meant := i.host.MeantFolder(entry, i.project)
	if meant == filled.Cwd {
		return nil
	}
	detail := fmt.Sprintf(`%s has "cwd", which is ignored: %s starts the server in %s.`, SubjectOf(entry), entry.File.Editor.Name, filled.Cwd)
	check := i.keepingTheFolder(Warned(causeCwdIgnored, detail, ""), entry)
	if missed := pathsOnlyIn(meant, filled); len(missed) > 0 {
		check.Next = "Give the full path: " + filepath.Join(meant, missed[0]) + "."
		check = check.MendedBy(patching("Use the full path", entry.WithFullPaths(i.folderToWrite(entry), missed)))
	}
	return doubted("folder", "Working folder", check, failedStart)
}

// keepingTheFolder gives a finding the remedy for a server that needs its working folder, and not only its own files.
func (i inspector) keepingTheFolder(check Check, entry ideconfig.Entry) Check {
	check.Next = "Start it through a script that changes to that folder first."
	check.Repair, check.Fixable = nil, false
	if info, err := os.Stat(i.host.MeantFolder(entry, i.project)); err != nil || !info.IsDir() || i.host.OS == "windows" {
		return check
	}
	return check.MendedBy(patching("Change to the folder first", entry.StartedByShellIn(i.folderToWrite(entry))))
}

// folderToWrite is the entry's cwd in full or, within its project, relative to that, which serves on every machine.
func (i inspector) folderToWrite(entry ideconfig.Entry) string {
	meant := i.host.MeantFolder(entry, i.project)
	if inProject, err := filepath.Rel(entry.File.Project, meant); err == nil && filepath.IsLocal(inProject) {
		return inProject
	}
	return meant
}

// tryFolderRepair keeps full paths as the repair of an ignored cwd only if the server then works.
func (p *prober) tryFolderRepair(ctx context.Context, check Check, entry ideconfig.Entry) Check {
	if check.Cause != causeCwdIgnored || check.Repair == nil {
		return check
	}
	if missed := pathsOnlyIn(p.host.MeantFolder(entry, p.project), p.fill(entry)); len(missed) == 0 {
		return check // its repair already keeps the folder
	}
	patched := check.Repair.Patches[0]
	mended := entry
	mended.Command, mended.Args = patched.Command, patched.Args
	if p.works(ctx, mended, p.fill(mended)) {
		return check
	}
	return p.keepingTheFolder(check, entry)
}

// pathsOnlyIn lists the entry's relative paths that lead somewhere from folder, and nowhere from its real working folder.
func pathsOnlyIn(folder string, filled ideconfig.Filled) []string {
	found := filled.RelativePathsIn(filled.Cwd)
	return slices.DeleteFunc(filled.RelativePathsIn(folder), func(path string) bool { return slices.Contains(found, path) })
}

// homePrefix is the user's folder at the start of a path, as a shell takes it.
var homePrefix = regexp.MustCompile(`^(~|\$HOME)[/\\]`)

// doubtTilde finds a ~ or a $HOME that only a shell would have expanded.
func (i inspector) doubtTilde(entry ideconfig.Entry, filled ideconfig.Filled) *doubt {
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
		if _, err := os.Stat(i.host.Home + path[len(written):]); err != nil {
			continue
		}
		home, next := i.host.Home, "Write the full path of your home folder in place of the "+written+"."
		if variable := entry.File.HomeVariable(); variable != "" && i.host.IsCommitted(entry.File) {
			home, next = variable, "Write "+variable+" in place of the "+written+"."
		}
		detail := fmt.Sprintf("%s has %s, and %s does not expand %s as a shell does.", SubjectOf(entry), path, entry.File.Editor.Name, written)
		mended := entry.PatchTexts(func(text string) string {
			if homePrefix.MatchString(text) && strings.HasPrefix(text, written) {
				return home + text[len(written):]
			}
			return text
		})
		check := Warned(causeTilde, detail, next).MendedBy(patching("Write the folder out", mended))
		found := doubted("tilde", "Paths", check, failedStart)
		found.onlyAsCause = true // many servers expand it by themselves
		return found
	}
	return nil
}
