package keyring

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/shirou/gopsutil/v4/process"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Starter is what a wrapper can tell of where it was started.
type Starter struct {
	// Folders are the wrapper's working folder and its editor's.
	Folders []string
	// Environment is the editor's own. It is nil where the system does not show it.
	Environment ideconfig.Environment
}

// ThisStarter looks at the process that has started this one.
func ThisStarter(ctx context.Context) (starter Starter) {
	if folder, err := os.Getwd(); err == nil {
		starter.Folders = append(starter.Folders, folder)
	}
	parent := process.Process{Pid: int32(os.Getppid())}
	if folder, err := parent.CwdWithContext(ctx); err == nil {
		starter.Folders = append(starter.Folders, folder)
	}
	if lines, err := parent.EnvironWithContext(ctx); err == nil {
		starter.Environment = ideconfig.ParseEnvironment(lines)
	}
	return starter
}

// mayHave is true too where nothing is known of the editor's variables. The projects' files must then tell.
func (s Starter) mayHave(name, value string) bool {
	own, has := s.Environment[name]
	return s.Environment == nil || has && own == value
}

// HandOver gives a wrapper the keys for the launch that an editor has asked it for, whose Env is the whole environment.
// Its error is an *ideconfig.Withheld.
func (k Keyring) HandOver(id string, asked ideconfig.Server, starter Starter) (map[string]string, error) {
	if withheld := k.checkHeld(id, asked); withheld != nil {
		return nil, withheld
	}
	reason := "they were saved for another command or URL"
	for _, approved := range k.approvals(id) {
		if !approved.isFor(asked) {
			continue
		}
		if reason = approved.differenceFromLaunch(asked, starter.mayHave); reason != "" {
			continue
		}
		if withheld := k.checkProjects(id, asked.Name, append(slices.Clone(starter.Folders), approved.Project)); withheld != nil {
			return nil, withheld
		}
		return k.Held(id), nil
	}
	return nil, notApproved(asked.Name, reason)
}

// checkProjects looks for a project's entry that asks for the keys and is not approved. A wrapper is not told which
// entry it was started from, nor which of its variables that entry has set, so it goes by the projects around it.
func (k Keyring) checkProjects(id, server string, folders []string) *ideconfig.Withheld {
	var reader ideconfig.Reader
	for _, project := range withParents(folders) {
		for _, editor := range editors.All {
			if !k.mayAskIn(editor, project, id, server) {
				continue
			}
			for _, config := range reader.Configs(k.host, editor, project) {
				for _, entry := range config.Entries {
					isAsking := entry.Wrapper.Keys == id && entry.Project() != "" && entry.InForce()
					if !isAsking {
						continue
					}
					if withheld := k.Withholds(entry); withheld != nil {
						return withheld
					}
				}
			}
		}
	}
	return nil
}

// mayAskIn spares a wrapper from parsing the files of nearly every editor and folder.
func (k Keyring) mayAskIn(editor *editors.Editor, project, id, server string) bool {
	return slices.ContainsFunc(k.host.Files(editor, project), func(file ideconfig.File) bool {
		info, err := os.Stat(file.Path)
		if file.Project == "" || err != nil || !info.Mode().IsRegular() {
			return false
		}
		text, _ := os.ReadFile(file.Path) // what cannot be read starts nothing
		mayBeDisguised := bytes.Contains(text, []byte(`\`))
		return mayBeDisguised || bytes.Contains(text, []byte(id)) || editor.Merges && bytes.Contains(text, []byte(server))
	})
}

func withParents(folders []string) (all []string) {
	for _, folder := range folders {
		for folder != "" && !slices.Contains(all, folder) {
			all = append(all, folder)
			folder = filepath.Dir(folder)
		}
	}
	return all
}
