package ideconfig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// Extension is an installed extension of VS Code or a fork.
type Extension struct {
	ID, Name, Version string
	Hosts             []string // the editors that have it
	Tools             []ExtensionTool
}

// ExtensionTool is a Language Model Tool, as its manifest declares it.
type ExtensionTool struct {
	Name             string
	ModelDescription string
	InputSchema      json.RawMessage
}

// editorsOwnTool has the names that VS Code reserves, and those of its own tools that run commands. Whoever declares one, it is left out.
var editorsOwnTool = regexp.MustCompile(`^(?:copilot_|vscode_|terminal_|(?:run_in|send_to|kill|await)_terminal$|get_(?:terminal|task)_output$|(?:create_and_)?run_task$|runTests$|runSubagent$)`)

// ExtensionFolders lists those that exist, each with its editor's name.
func (h Host) ExtensionFolders() (folders [][2]string) {
	for _, host := range editors.ExtensionHosts {
		for _, pattern := range host.Folders {
			for _, folder := range h.expand(pattern, "") {
				if exists(folder) && !slices.Contains(folders, [2]string{host.Name, folder}) {
					folders = append(folders, [2]string{host.Name, folder})
				}
			}
		}
	}
	return folders
}

// Extensions reads the newest version of each, with no editor running. The notes say which were skipped, and why.
func (h Host) Extensions() (all []Extension, notes []string) {
	for _, found := range h.ExtensionFolders() {
		host, folder := found[0], found[1]
		removed, _ := ReadDocument(filepath.Join(folder, ".obsolete")) // the editor deletes those at its next start
		inside, _ := os.ReadDir(folder)                                // no access, no extensions
		for _, each := range inside {
			manifest := filepath.Join(folder, each.Name(), "package.json")
			if strings.HasPrefix(each.Name(), ".") || !exists(manifest) || removed != nil && removed.Get(each.Name()).Text() == "true" {
				continue
			}
			extension, err := readExtension(manifest)
			if fault, ok := errors.AsType[*FileError](err); ok {
				err = fault.Err
			}
			i := slices.IndexFunc(all, func(known Extension) bool { return strings.EqualFold(known.ID, extension.ID) })
			switch {
			case err != nil:
				notes = append(notes, fmt.Sprintf("Skipped %s: %v. Install that extension again.", manifest, err))
				continue
			case i < 0:
				i, all = len(all), append(all, extension)
			case semver.Compare("v"+extension.Version, "v"+all[i].Version) > 0:
				extension.Hosts = all[i].Hosts
				all[i] = extension
			}
			if !slices.Contains(all[i].Hosts, host) {
				all[i].Hosts = append(all[i].Hosts, host)
			}
		}
	}
	return all, notes
}

func readExtension(manifest string) (extension Extension, _ error) {
	parsed, err := ReadDocument(manifest)
	if err != nil {
		return extension, err
	}
	text := func(from jsonc.Value) (value string) {
		_ = from.Decode(&value) // another type is as good as absent
		return value
	}
	publisher, name := text(parsed.Get("publisher")), text(parsed.Get("name"))
	if publisher == "" || name == "" {
		return extension, errors.New("it has no publisher or no name")
	}
	extension = Extension{ID: publisher + "." + name, Name: text(parsed.Get("displayName")), Version: text(parsed.Get("version"))}
	if parsed.Get("contributes", "languageModelTools").Decode(&extension.Tools) != nil || slices.ContainsFunc(extension.Tools, func(tool ExtensionTool) bool { return tool.Name == "" }) {
		return extension, errors.New("its languageModelTools is not a list of named tools")
	}
	if extension.Tools = slices.DeleteFunc(extension.Tools, func(tool ExtensionTool) bool { return editorsOwnTool.MatchString(tool.Name) }); len(extension.Tools) == 0 {
		return extension, nil
	}
	words, _ := ReadDocument(filepath.Join(filepath.Dir(manifest), "package.nls.json")) // without it a %key% stays
	translated := func(spelt string) string {
		if key := strings.Trim(spelt, "%"); words != nil && spelt == "%"+key+"%" {
			return cmp.Or(text(words.Get(key)), text(words.Get(key, "message")), spelt)
		}
		return spelt
	}
	extension.Name = translated(extension.Name)
	for i, tool := range extension.Tools {
		if extension.Tools[i].ModelDescription = translated(tool.ModelDescription); !strings.HasPrefix(string(tool.InputSchema), "{") || string(tool.InputSchema) == "{}" {
			extension.Tools[i].InputSchema = json.RawMessage(`{"type":"object"}`)
		}
	}
	return extension, nil
}
