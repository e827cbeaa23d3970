package ideconfig

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/subosito/gotenv"

	"mcpdesk/ideconfig/editors"
)

// Filled is an entry with its variables filled in, as its editor would. Its Cwd is absolute, and its
// StartLimit is the editor's own where the entry has none.
type Filled struct {
	Entry
	// Environment is all that its command gets: what the editor passes on, and the entry's own variables.
	Environment Environment
	// Secrets are the values that a report must not repeat.
	Secrets []string
	// Gap is the gravest thing that could not be filled in, or nil.
	Gap *Gap
}

// Fill reads the variables, and the files, that the entry names. project is the one that is open, if any.
func (h Host) Fill(entry Entry, project string) Filled {
	f := filler{Host: h, file: entry.File, project: cmp.Or(entry.File.Project, project)}
	f.own, f.terminal = h.EditorEnvironment(entry.File, f.project), h.TerminalEnvironment()
	launcher := entry.File.Launcher()
	passed := inheritedFrom(f.own, launcher)

	filled := entry.withoutIgnored().mapVariables(f.value)
	if bearer := filled.named.bearer; bearer != "" && filled.Command == "" && !f.hasValue(bearer) {
		f.lacks(f.unset(bearer, Fatal))
	}
	filled = filled.withNamed(f.named)
	if entry.File.Dialect().Variables.SecondPass {
		f.passAgain(filled, passed)
	}
	if launcher.ExpandsHome {
		filled = filled.WithHome(h.Home)
	}
	filled.Cwd = within(h.StartFolder(entry.File, f.project), filled.Cwd)
	if filled.EnvFile != "" && entry.Command != "" && entry.File.Dialect().EnvFile {
		f.addEnvFile(within(cmp.Or(f.project, h.Home), filled.EnvFile), filled.Env)
	}
	if filled.StartLimit == 0 {
		filled.StartLimit, filled.StartLimitKey = f.startLimit(launcher)
	}
	environment := f.environmentOf(filled, passed)
	f.checkConnectHeaders(filled, environment)
	return Filled{Entry: filled, Environment: environment, Secrets: append(f.secrets, filled.hiddenValues()...), Gap: f.gap}
}

// StartFolder is where an entry without a working folder of its own is started.
func (h Host) StartFolder(file File, project string) string {
	switch folder := file.Launcher().UserFolder; {
	case file.Level() == UserLevel && folder == editors.HomeFolder:
		return h.Home
	case file.Level() == UserLevel && folder == editors.AnyFolder:
		return filepath.VolumeName(h.Home) + string(filepath.Separator)
	}
	return cmp.Or(file.Project, project, h.Home)
}

// WithHome is the entry with home in place of each ~ that starts its command, an argument or its working folder.
func (e Entry) WithHome(home string) Entry {
	expand := func(text string) string {
		if text == "~" || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, `~\`) {
			return home + text[1:]
		}
		return text
	}
	e.Command, e.Cwd, e.Args = expand(e.Command), expand(e.Cwd), slices.Clone(e.Args)
	for i, arg := range e.Args {
		e.Args[i] = expand(arg)
	}
	return e
}

func within(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

type filler struct {
	Host
	file          File
	project       string
	own, terminal Environment
	secrets       []string
	gap           *Gap
}

// lookUp also takes the terminal's word, as the desktop may give the editor variables that no shell's profile has.
func (f *filler) lookUp(name string) (value string, isSet bool) {
	if value, isSet = f.own[f.nameOf(name)]; !isSet {
		value, isSet = f.terminal[f.nameOf(name)]
	}
	if value != f.Home {
		f.secrets = append(f.secrets, value)
	}
	return value, isSet
}

func (f *filler) hasValue(name string) bool {
	value, _ := f.lookUp(name)
	return value != ""
}

func (f *filler) named(name string) (string, bool) {
	value, isSet := f.lookUp(name)
	if !isSet {
		f.lacks(f.unset(name, Tolerated))
	}
	return value, isSet
}

func (f *filler) value(v variable) string {
	dialect := f.file.Dialect()
	switch {
	case f.file.spec == nil: // a shell has been over it
	case !fills(dialect, v.form):
		f.lacks(f.wrongSyntax(v))
		if fills(dialect, v.form[1:]) { // {env:X} is filled in even after a $
			return "$" + f.value(parseVariable(v.text[1:]))
		}
	case v.isEnv():
		return f.env(v)
	case v.isFile():
		return strings.TrimSpace(string(f.read(f.fileNamed(v, f.file))))
	case v.folder(f.Host, f.project) != "":
		return v.folder(f.Host, f.project)
	case strings.HasPrefix(v.form, "${workspace"):
		f.lacks(Gap{EditorsOwn, "it uses " + v.text + ", and no project is chosen", "Choose the project's folder, or pass --project."})
	default:
		f.lacks(Gap{EditorsOwn, "it uses " + v.text + ", which only the editor can fill in", "Start it from the editor, and read its output there."})
	}
	return v.text
}

func (h Host) fileNamed(v variable, in File) string {
	if rest, inHome := strings.CutPrefix(v.name, "~/"); inHome {
		return filepath.Join(h.Home, rest)
	}
	return within(filepath.Dir(in.Path), v.name)
}

func (f *filler) env(v variable) string {
	rules := f.file.Dialect().Variables
	value, isSet := f.lookUp(v.name)
	switch {
	case v.form == "${X:-}" && (!isSet || value == "" && rules.DefaultIfEmpty):
		value = v.fallback
	case isSet:
	case v.escaped, v.forProgram && rules.Unset == editors.UnsetStaysText, v.isPlainDollar():
		return v.text
	default:
		f.lacks(f.unset(v.name, Tolerated))
		if rules.Unset == editors.UnsetStaysText {
			return v.text
		}
	}
	if v.escaped {
		return `\` + value
	}
	return value
}

// isPlainDollar reports whether the variable is more likely a $ in a word, such as a password, which must not be named.
func (v variable) isPlainDollar() bool { return v.form == "$X" && v.name != strings.ToUpper(v.name) }

var secondPassVariable = regexp.MustCompile(`\\\$|\$\{([^{}]+)\}|\$([A-Za-z_]\w*)`)

// passAgain goes over the values that have been filled in, with only the variables that the editor passes on.
func (f *filler) passAgain(entry Entry, passed Environment) {
	for _, values := range []map[string]string{entry.Env, entry.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			values[name] = secondPassVariable.ReplaceAllStringFunc(values[name], func(found string) string {
				if found == `\$` {
					return "$"
				}
				v := parseVariable(found)
				if v.isEnv() && v.form != "${env:X}" && cmp.Or(passed[v.name], v.fallback) != "" {
					return cmp.Or(passed[v.name], v.fallback)
				}
				reason := fmt.Sprintf("the value of %s has a $ before a word, and %s drops both", name, f.file.Editor.Name)
				f.lacks(Gap{Tolerated, reason, `Put a backslash before that $, which in JSON is written \\$.`})
				return ""
			})
		}
	}
}

func (f *filler) read(path string) []byte {
	found, err := readContent(path)
	if err != nil || !found.exists {
		f.lacks(Gap{Fatal, "it takes a value from " + path + ", which is missing or cannot be read", "Create that file, or correct its path."})
	}
	f.secrets = append(f.secrets, string(bytes.TrimSpace(found.data)))
	return found.data
}

func (f *filler) addEnvFile(path string, env map[string]string) {
	values, err := gotenv.StrictParse(bytes.NewReader(f.read(path)))
	if err != nil { // it would quote the line
		f.lacks(Gap{Tolerated, path + " has a line that is not NAME=VALUE", "Correct that file."})
	}
	for name, value := range values {
		if _, given := env[name]; !given {
			env[name] = value
		}
	}
}

func (f *filler) environmentOf(entry Entry, passed Environment) Environment {
	launcher := f.file.Launcher()
	environment := maps.Clone(passed)
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		value := entry.Env[name]
		switch {
		case slices.Contains(launcher.Forbids, strings.ToUpper(name)):
			reason := fmt.Sprintf("it sets %s, which %s lets no entry set", name, f.file.Editor.Name)
			f.lacks(Gap{Tolerated, reason, "Set it where the editor is started, or in a script that starts the server."})
		case launcher.AppendsPath && strings.EqualFold(name, "PATH") && passed["PATH"] != "":
			environment["PATH"] = passed["PATH"] + string(filepath.ListSeparator) + value
		default:
			environment[f.nameOf(name)] = value
		}
	}
	return environment
}

// checkConnectHeaders finds a variable that `connect` is to fill in, and that the editor does not hand it.
func (f *filler) checkConnectHeaders(entry Entry, environment Environment) {
	upstream, _ := entry.Upstream()
	for _, header := range slices.Sorted(maps.Keys(upstream.Headers)) {
		replaceVariables(upstream.Headers[header], false, func(v variable) string {
			if _, isSet := environment[f.nameOf(v.name)]; v.form == "${X}" && !isSet {
				reason := fmt.Sprintf("its header %s needs the variable %s, which does not reach `mcpdesk connect`", header, v.name)
				f.lacks(Gap{Fatal, reason, "Add " + v.name + " to the entry's variables, or set it where the editor is started."})
			}
			return v.text
		})
	}
}

func (f *filler) startLimit(launcher editors.Launcher) (_ time.Duration, setBy string) {
	if milliseconds, err := strconv.Atoi(f.own[launcher.StartLimitVariable]); err == nil && milliseconds > 0 {
		return time.Duration(milliseconds) * time.Millisecond, launcher.StartLimitVariable
	}
	return launcher.StartLimit, ""
}
