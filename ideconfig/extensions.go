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

// editorsOwnTool matches the names that VS Code reserves, and those of its own tools that run commands.
// Such a tool is left out, whichever extension declares it.
var editorsOwnTool = regexp.MustCompile(`^(?:copilot_|vscode_|terminal_|` +
	`(?:run_in|send_to|kill|await)_terminal$|get_(?:terminal|task)_output$|` +
	`(?:create_and_)?run_task$|runTests$|runSubagent$)`)

// ExtensionFolder is where an editor keeps its extensions.
type ExtensionFolder struct {
	Host string // the editor's name
	Path string
}

// ExtensionFolders lists those that exist.
func (h Host) ExtensionFolders() (folders []ExtensionFolder) {
	for _, host := range editors.ExtensionHosts {
		for _, pattern := range host.Folders {
			for _, folder := range h.expand(pattern, "") {
				found := ExtensionFolder{Host: host.Name, Path: folder}
				if exists(folder) && !slices.Contains(folders, found) {
					folders = append(folders, found)
				}
			}
		}
	}
	return folders
}

// Extensions reads the newest version of each extension, with no editor running. The notes say which were skipped, and why.
func (h Host) Extensions() (all []Extension, notes []string) {
	for _, folder := range h.ExtensionFolders() {
		for _, manifest := range manifestsIn(folder.Path) {
			extension, err := readExtension(manifest)
			if fault, ok := errors.AsType[*FileError](err); ok {
				err = fault.Err // the note names the file itself
			}
			if err != nil {
				notes = append(notes, fmt.Sprintf("Skipped %s: %v. Install that extension again.", manifest, err))
				continue
			}
			all = addExtension(all, extension, folder.Host)
		}
	}
	return all, notes
}

// manifestsIn lists the package.json of each extension in folder, except those that the editor deletes at its next start.
func manifestsIn(folder string) []string {
	obsolete := readIfPossible(filepath.Join(folder, ".obsolete"))
	installed, _ := os.ReadDir(folder) // a folder that cannot be read has no extensions
	var manifests []string
	for _, each := range installed {
		manifest := filepath.Join(folder, each.Name(), "package.json")
		isHidden := strings.HasPrefix(each.Name(), ".")
		isObsolete := obsolete.Get(each.Name()).Text() == "true"
		if !isHidden && !isObsolete && exists(manifest) {
			manifests = append(manifests, manifest)
		}
	}
	return manifests
}

// addExtension notes that host has the extension. Of several versions, the newest stays.
func addExtension(all []Extension, extension Extension, host string) []Extension {
	i := slices.IndexFunc(all, func(known Extension) bool { return strings.EqualFold(known.ID, extension.ID) })
	if i < 0 {
		extension.Hosts = []string{host}
		return append(all, extension)
	}
	if semver.Compare("v"+extension.Version, "v"+all[i].Version) > 0 {
		extension.Hosts = all[i].Hosts
		all[i] = extension
	}
	if !slices.Contains(all[i].Hosts, host) {
		all[i].Hosts = append(all[i].Hosts, host)
	}
	return all
}

func readExtension(manifest string) (Extension, error) {
	parsed, err := ReadDocument(manifest)
	if err != nil {
		return Extension{}, err
	}
	publisher, name := stringOf(parsed.Get("publisher")), stringOf(parsed.Get("name"))
	if publisher == "" || name == "" {
		return Extension{}, errors.New("it has no publisher or no name")
	}
	tools, err := readExtensionTools(parsed.Get("contributes", "languageModelTools"))
	if err != nil {
		return Extension{}, err
	}
	extension := Extension{
		ID:      publisher + "." + name,
		Name:    stringOf(parsed.Get("displayName")),
		Version: stringOf(parsed.Get("version")),
		Tools:   tools,
	}
	if len(tools) > 0 {
		extension.localize(readIfPossible(filepath.Join(filepath.Dir(manifest), "package.nls.json")))
	}
	return extension, nil
}

func readExtensionTools(declared jsonc.Value) ([]ExtensionTool, error) {
	var tools []ExtensionTool
	err := declared.Decode(&tools)
	if err != nil || slices.ContainsFunc(tools, func(tool ExtensionTool) bool { return tool.Name == "" }) {
		return nil, errors.New("its languageModelTools is not a list of named tools")
	}
	tools = slices.DeleteFunc(tools, func(tool ExtensionTool) bool { return editorsOwnTool.MatchString(tool.Name) })
	for i, tool := range tools {
		schema := string(tool.InputSchema)
		if !strings.HasPrefix(schema, "{") || schema == "{}" {
			tools[i].InputSchema = json.RawMessage(`{"type":"object"}`)
		}
	}
	return tools, nil
}

// localize replaces each %key% by its text in messages, the extension's package.nls.json.
func (e *Extension) localize(messages jsonc.Value) {
	e.Name = localized(e.Name, messages)
	for i, tool := range e.Tools {
		e.Tools[i].ModelDescription = localized(tool.ModelDescription, messages)
	}
}

func localized(text string, messages jsonc.Value) string {
	key := strings.Trim(text, "%")
	if text != "%"+key+"%" {
		return text
	}
	return cmp.Or(stringOf(messages.Get(key)), stringOf(messages.Get(key, "message")), text)
}

// readIfPossible is the top object of a JSON file. It is the missing Value if the file cannot be read.
func readIfPossible(path string) jsonc.Value {
	parsed, err := ReadDocument(path)
	if err != nil {
		return jsonc.Value{}
	}
	return parsed.Get()
}

// stringOf is a string's content. It is empty for any other value.
func stringOf(value jsonc.Value) string {
	var text string
	_ = value.Decode(&text) // a failure leaves it empty
	return text
}
