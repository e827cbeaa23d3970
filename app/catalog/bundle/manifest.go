package bundle

import (
	"archive/zip"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"mcpdesk/app/catalog/recipe"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
)

// Manifest is what a bundle says of itself.
type Manifest struct {
	Name, Version, Description string
	Server                     struct {
		Type       string
		EntryPoint string `json:"entry_point"`
		Config     struct {
			launch
			Overrides map[string]launch `json:"platform_overrides"`
		} `json:"mcp_config"`
	}
	UserConfig    map[string]setting `json:"user_config"`
	Compatibility struct{ Platforms []string }
}

type launch struct {
	Command string
	Args    []string
	Env     map[string]string
}

// setting is a value that the bundle leaves to its user.
type setting struct {
	Type, Title, Description      string
	Required, Sensitive, Multiple bool
	Default                       json.RawMessage
}

func readManifest(archive *zip.Reader) (manifest Manifest, _ error) {
	at := slices.IndexFunc(archive.File, func(file *zip.File) bool { return path.Clean(nameOf(file)) == "manifest.json" })
	if at < 0 {
		return manifest, errors.New("the file is no bundle, as it has no manifest.json at its top")
	}
	file, err := archive.File[at].Open()
	if err != nil {
		return manifest, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxManifestBytes))
	if err != nil {
		return manifest, err
	}
	return decodeManifest(data)
}

// StartsLike reports whether the bundle has the same command and settings as the one that is unpacked in a folder.
func (m Manifest) StartsLike(folder string) bool {
	data, _ := os.ReadFile(filepath.Join(folder, "manifest.json")) // a missing one does not parse
	other, err := decodeManifest(data)
	return err == nil && reflect.DeepEqual(m.Server, other.Server)
}

func decodeManifest(data []byte) (manifest Manifest, _ error) {
	document, err := jsonc.Parse(data)
	if err == nil {
		err = document.Get().Decode(&manifest)
	}
	if err != nil {
		return manifest, fmt.Errorf("the bundle's manifest.json cannot be read (%w): tell its author", err)
	}
	return manifest, nil
}

// isProgram reports whether a file of the bundle is the command of some system.
func (m Manifest) isProgram(name string) bool {
	commands := []string{m.Server.Config.Command}
	for _, override := range m.Server.Config.Overrides {
		commands = append(commands, override.Command)
	}
	return slices.ContainsFunc(commands, func(command string) bool { return path.Clean(strings.TrimPrefix(command, "${__dirname}/")) == name })
}

// Recipe is for the bundle once it is unpacked to folder.
func (m Manifest) Recipe(host ideconfig.Host, folder string) recipe.Recipe {
	return func(form *recipe.Form) (ideconfig.Entry, error) {
		platform := strings.Replace(host.OS, "windows", "win32", 1)
		if platforms := m.Compatibility.Platforms; len(platforms) > 0 && !slices.Contains(platforms, platform) {
			return ideconfig.Entry{}, fmt.Errorf("the bundle is only for %.100s", strings.Join(platforms, ", "))
		}
		wanted := m.launchOn(platform)
		if wanted.Command == "" {
			return ideconfig.Entry{}, errors.New("the bundle's manifest names no command")
		}
		f := &filler{Manifest: m, host: host, folder: folder, form: form}
		server := ideconfig.Server{Command: m.located(f.text(wanted.Command), folder, platform), Env: map[string]string{}}
		for _, arg := range wanted.Args {
			words := f.words(arg)
			if last := len(server.Args) - 1; len(words) == 0 && last >= 0 && strings.HasPrefix(server.Args[last], "--") && !strings.HasPrefix(arg, "-") {
				server.Args = server.Args[:last] // the flag of a value that is left out
			}
			server.Args = append(server.Args, words...)
		}
		for _, name := range slices.Sorted(maps.Keys(wanted.Env)) {
			if value := f.text(wanted.Env[name]); value != "" {
				server.Env[name] = value
			}
		}
		return ideconfig.Entry{Server: server}, f.fault
	}
}

func (m Manifest) launchOn(platform string) launch {
	wanted, override := m.Server.Config.launch, m.Server.Config.Overrides[platform]
	if wanted.Command == "" && m.Server.Type == "uv" {
		wanted.Command, wanted.Args = "uv", []string{"run", "--directory", "${__dirname}", m.Server.EntryPoint}
	}
	wanted.Command = cmp.Or(override.Command, wanted.Command)
	wanted.Args = slices.Clone(wanted.Args)
	if override.Args != nil {
		wanted.Args = slices.Clone(override.Args)
	}
	if at := slices.Index(wanted.Args, m.Server.EntryPoint); at >= 0 && m.Server.EntryPoint != "" { // no editor starts it in its own folder
		wanted.Args[at] = "${__dirname}/" + m.Server.EntryPoint
	}
	env := map[string]string{}
	maps.Copy(env, wanted.Env)
	maps.Copy(env, override.Env)
	wanted.Env = env
	return wanted
}

// located makes a command that is inside the bundle absolute.
func (m Manifest) located(command, folder, platform string) string {
	isBinary := m.Server.Type == "binary"
	if !filepath.IsAbs(command) && (strings.Contains(command, "/") || isBinary && command == m.Server.EntryPoint) {
		command = filepath.Join(folder, command)
	}
	if isBinary && platform == "win32" && filepath.Ext(command) == "" {
		return command + ".exe"
	}
	return command
}
