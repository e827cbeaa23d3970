package ideconfig

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/subosito/gotenv"
)

// Filled is an entry with its variables filled in, as its editor would. Its Cwd is absolute.
type Filled struct {
	Entry
	// Secrets are the values that a report must not repeat.
	Secrets []string
	// Gap is the first thing that could not be filled in, or nil.
	Gap *Gap
}

// Gap is a variable that has no value.
type Gap struct {
	Reason, Next string
	// EditorsOwn says that only the editor can fill it in. Unsure says that we have done our best, and the editor may not.
	EditorsOwn, Unsure bool
}

// Fill reads the variables, and the files, that the entry names. project is the one that is open, if any.
func (h Host) Fill(entry Entry, project string) Filled {
	f := filler{Host: h, file: entry.File, project: cmp.Or(entry.File.Project, project)}
	filled := entry.mapVariables(f.value).withNamed(func(name string) string { return f.env(variable{text: name, name: name}) })
	folder := cmp.Or(f.project, h.Home)
	if editor := entry.File.Editor; editor != nil && editor.Launcher.UserServersInHome && entry.File.Level() == UserLevel {
		folder = h.Home
	}
	if entry.File.Dialect().NoCwd {
		filled.Cwd = ""
	}
	filled.Cwd = within(folder, filled.Cwd)
	if filled.EnvFile != "" && entry.Command != "" && entry.File.Dialect().EnvFile {
		f.addEnvFile(within(cmp.Or(f.project, h.Home), filled.EnvFile), filled.Env)
	}
	return Filled{Entry: filled, Secrets: append(f.secrets, filled.hiddenValues()...), Gap: f.gap}
}

func within(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

type filler struct {
	Host
	file    File
	project string
	secrets []string
	gap     *Gap
}

// lacks keeps the first of the gravest gaps.
func (f *filler) lacks(gap Gap) {
	if f.gap == nil || f.gap.Unsure && !gap.Unsure || f.gap.EditorsOwn && !gap.EditorsOwn && !gap.Unsure {
		f.gap = &gap
	}
}

func (f *filler) value(v variable) string {
	dialect := f.file.Dialect()
	if dialect.VariablesUnknown {
		f.lacks(f.wrongSyntax(v))
	}
	switch {
	case f.file.spec == nil: // a shell has been over it
	case !fills(dialect, v.form) && !dialect.VariablesUnknown:
		f.lacks(f.wrongSyntax(v))
	case v.isEnv():
		return f.env(v)
	case v.isFile():
		if rest, inHome := strings.CutPrefix(v.name, "~/"); inHome {
			v.name = filepath.Join(f.Home, rest)
		}
		return strings.TrimSpace(string(f.read(within(filepath.Dir(f.file.Path), v.name))))
	case v.folder(f.Host, f.project) != "":
		return v.folder(f.Host, f.project)
	case strings.HasPrefix(v.form, "${workspace"):
		f.lacks(Gap{Reason: "it uses " + v.text + ", and no project is chosen", Next: "Choose the project's folder, or pass --project.", EditorsOwn: true})
	default:
		f.lacks(Gap{Reason: "it uses " + v.text + ", which only the editor can fill in", Next: "Start it from the editor, and read its output there.", EditorsOwn: true})
	}
	return v.text
}

func (f *filler) wrongSyntax(v variable) Gap {
	dialect, editor := f.file.Dialect(), f.file.Editor.Name
	gap := Gap{Reason: fmt.Sprintf("it uses %s, which %s does not fill in", v, editor), Next: "Put the value itself in its place."}
	switch {
	case dialect.VariablesUnknown:
		gap.Reason, gap.Unsure = fmt.Sprintf("it uses %s, and %s is not known to fill in any variable", v, editor), true
	case v.isEnv() && dialect.NamesVariables:
		gap.Next = fmt.Sprintf("Name it in %s, %s or %s instead.", envVarsKey, bearerKey, envHeadersKey)
	case v.isEnv() && spelt(dialect, envForms, v.name) != "":
		gap.Next = "Write it as " + spelt(dialect, envForms, v.name) + "."
	}
	return gap
}

func (f *filler) env(v variable) string {
	value := f.Getenv(v.name)
	if value == "" && v.form != "${X:-}" {
		next := "Set it where the editor is started."
		if f.file.Editor != nil && !f.file.Editor.Launcher.FromShell {
			next = "Set it for your desktop session, and start the editor again."
		}
		f.lacks(Gap{Reason: "it needs the variable " + v.name + ", which has no value", Next: next})
	}
	if value != f.Home {
		f.secrets = append(f.secrets, value)
	}
	return cmp.Or(value, v.fallback)
}

func (f *filler) read(path string) []byte {
	found, err := readContent(path)
	if err != nil || !found.exists {
		f.lacks(Gap{Reason: "it takes a value from " + path + ", which is missing or cannot be read", Next: "Create that file, or correct its path."})
	}
	f.secrets = append(f.secrets, string(bytes.TrimSpace(found.data)))
	return found.data
}

func (f *filler) addEnvFile(path string, env map[string]string) {
	values, err := gotenv.StrictParse(bytes.NewReader(f.read(path)))
	if err != nil { // it would quote the line
		f.lacks(Gap{Reason: path + " has a line that is not NAME=VALUE", Next: "Correct that file.", Unsure: true})
	}
	for name, value := range values {
		if _, given := env[name]; !given {
			env[name] = value
		}
	}
}
