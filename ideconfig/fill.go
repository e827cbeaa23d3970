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
	project = cmp.Or(entry.File.Project, project)
	f := filler{
		Host:      h,
		file:      entry.File,
		project:   project,
		editorEnv: h.EditorEnvironment(entry.File, project),
	}
	launcher, dialect := entry.File.Launcher(), entry.File.Dialect()
	inherited := inheritedFrom(f.editorEnv, launcher)

	filled := f.fillVariables(entry, inherited)
	if launcher.ExpandsHome {
		filled = filled.WithHome(h.Home)
	}
	filled.Cwd = absoluteFrom(h.StartFolder(entry.File, project), filled.Cwd)
	if filled.EnvFile != "" && entry.Command != "" && dialect.EnvFile {
		f.addEnvFile(absoluteFrom(cmp.Or(project, h.Home), filled.EnvFile), filled.Env)
	}
	if filled.StartLimit == 0 {
		filled.StartLimit, filled.StartLimitKey = f.startLimit(launcher)
	}
	filled.Server = f.withHeldKeys(entry, filled.Server)
	environment := f.environmentOf(filled, inherited)
	f.checkConnectHeaders(filled, environment)
	return Filled{Entry: filled, Environment: environment, Secrets: append(f.secrets, filled.hiddenValues()...), Gap: f.gap}
}

// StartFolder is where an entry without a working folder of its own is started.
func (h Host) StartFolder(file File, project string) string {
	folder := file.Launcher().UserFolder
	switch {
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
	e.Command = expand(e.Command)
	e.Cwd = expand(e.Cwd)
	e.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		e.Args[i] = expand(arg)
	}
	return e
}

// filler fills in one entry. On the way it collects the secrets that it has seen, and the gravest gap.
type filler struct {
	Host
	file      File
	project   string
	editorEnv Environment

	secrets []string
	gap     *Gap
}

func (f *filler) fillVariables(entry Entry, inherited Environment) Entry {
	if f.file.needsShellFor(entry.Server) {
		f.noteGap(shellGap(f.file))
	}
	if entry.namesOwnVariables() {
		return entry.withoutIgnored().withNamed(f.lookUpNamed).withOwnVariablesFilledIn()
	}
	filled := entry.withoutIgnored().mapVariables(f.valueBeside(entry.withoutIgnored()))
	if bearer := filled.named.bearer; bearer != "" && filled.Command == "" && !f.hasValue(bearer) {
		f.noteGap(f.unsetGap(bearer, Fatal))
	}
	filled = filled.withNamed(f.lookUpNamed)
	if f.file.Dialect().Variables.SecondPass {
		f.secondPass(filled, inherited)
	}
	return filled
}

// withHeldKeys hands over the entry's keys, if its wrapper would.
func (f *filler) withHeldKeys(entry Entry, filled Server) Server {
	keys, withheld := f.KeysFor(entry)
	if withheld != nil {
		f.noteGap(Gap{Kind: Fatal, Reason: withheld.Reason, Next: withheld.Next})
	}
	f.secrets = slices.AppendSeq(f.secrets, maps.Values(keys))
	return filled.WithKeys(keys)
}

// lookUp falls back on the terminal's variables, because the desktop may give the editor some that no shell profile sets.
func (f *filler) lookUp(name string) (value string, isSet bool) {
	value, isSet = f.editorEnv[f.envName(name)]
	if !isSet {
		value, isSet = f.TerminalEnvironment()[f.envName(name)]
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

// lookUpNamed is lookUp for a variable that an entry only names. One that is not set is a gap.
func (f *filler) lookUpNamed(name string) (string, bool) {
	value, isSet := f.lookUp(name)
	switch {
	case isSet:
	case f.file.Dialect().Variables.StoredKey != "":
		f.noteGap(storedGap(name, f.file))
	default:
		f.noteGap(f.unsetGap(name, Tolerated))
	}
	return value, isSet
}

// valueOf is what the editor puts in a variable's place. That is the variable's own text if it cannot be filled in.
func (f *filler) valueOf(v variable) string {
	if f.file.spec == nil {
		return v.text // it was typed, so a shell has already filled in what was meant
	}
	dialect := dialectAt(v, f.file.Dialect())
	if !fillsIn(dialect, v.form) {
		f.noteGap(f.wrongSyntaxGap(v))
		if fillsIn(dialect, v.form[1:]) { // {env:X} is filled in even after a $
			return "$" + f.valueOf(parseVariable(v.text[1:]))
		}
		return v.text
	}
	if v.isEnv() {
		return f.envValue(v)
	}
	if v.isFile() {
		return strings.TrimSpace(string(f.readFile(f.fileNamed(v, f.file))))
	}
	if folder := v.folder(f.Host, f.project); folder != "" {
		return folder
	}
	f.noteGap(editorsOwnGap(v))
	return v.text
}

// fileNamed is the full path of a {file:…} variable. A relative one starts from the config file that holds it.
func (h Host) fileNamed(v variable, in File) string {
	if rest, inHome := strings.CutPrefix(v.name, "~/"); inHome {
		return filepath.Join(h.Home, rest)
	}
	return absoluteFrom(filepath.Dir(in.Path), v.name)
}

// envValue fills in a variable of the environment.
func (f *filler) envValue(v variable) string {
	rules := f.file.Dialect().Variables
	value, isSet := f.lookUp(v.name)
	needsDefault := !isSet || (value == "" && rules.DefaultIfEmpty)
	if v.form == "${X:-}" && needsDefault {
		value = v.fallback
	} else if !isSet {
		staysText := rules.Unset == editors.UnsetStaysText
		isMeantAsText := v.escaped || v.isPlainDollar() || (v.forProgram && staysText)
		if !isMeantAsText {
			f.noteGap(f.unsetGap(v.name, Tolerated))
		}
		if isMeantAsText || staysText {
			return v.text
		}
	}
	if v.escaped {
		return `\` + value
	}
	return value
}

var secondPassVariable = regexp.MustCompile(`\\\$|\$\{([^{}]+)\}|\$([A-Za-z_]\w*)`)

// secondPass fills in the entry's variables and headers once more, from only the variables that a server inherits.
func (f *filler) secondPass(entry Entry, inherited Environment) {
	for _, values := range []map[string]string{entry.Env, entry.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			values[name] = secondPassVariable.ReplaceAllStringFunc(values[name], func(found string) string {
				return f.secondPassValue(found, name, inherited)
			})
		}
	}
}

// secondPassValue is what the second pass makes of the text found in the variable or header called owner.
func (f *filler) secondPassValue(found, owner string, inherited Environment) string {
	if found == `\$` {
		return "$"
	}
	v := parseVariable(found)
	value := cmp.Or(inherited[v.name], v.fallback)
	if v.isEnv() && v.form != "${env:X}" && value != "" {
		return value
	}
	f.noteGap(Gap{
		Kind:   Tolerated,
		Reason: fmt.Sprintf("the value of %s has a $ before a word, and %s drops both", owner, f.file.Editor.Name),
		Next:   `Put a backslash before that $, which in JSON is written \\$.`,
	})
	return ""
}

func (f *filler) readFile(path string) []byte {
	found, err := readContent(path)
	if err != nil || !found.exists {
		f.noteGap(Gap{
			Kind:   Fatal,
			Reason: "it takes a value from " + path + ", which is missing or cannot be read",
			Next:   "Create that file, or correct its path.",
		})
	}
	f.secrets = append(f.secrets, string(bytes.TrimSpace(found.data)))
	return found.data
}

func (f *filler) addEnvFile(path string, env map[string]string) {
	values, err := gotenv.StrictParse(bytes.NewReader(f.readFile(path)))
	if err != nil { // the error itself is not shown, because it quotes the line
		f.noteGap(Gap{
			Kind:   Tolerated,
			Reason: path + " has a line that is not NAME=VALUE",
			Next:   "Correct that file.",
		})
	}
	for name, value := range values {
		if _, given := env[name]; !given {
			env[name] = value
		}
	}
}

// environmentOf lays the entry's own variables over those that the server inherits.
func (f *filler) environmentOf(entry Entry, inherited Environment) Environment {
	launcher := f.file.Launcher()
	environment := maps.Clone(inherited)
	for _, name := range slices.Sorted(maps.Keys(entry.Env)) {
		value := entry.Env[name]
		switch {
		case slices.Contains(launcher.Forbids, strings.ToUpper(name)):
			f.noteGap(Gap{
				Kind:   Tolerated,
				Reason: fmt.Sprintf("it sets %s, which %s lets no entry set", name, f.file.Editor.Name),
				Next:   "Set it where the editor is started, or in a script that starts the server.",
			})
		case launcher.AppendsPath && strings.EqualFold(name, "PATH") && inherited["PATH"] != "":
			environment["PATH"] = inherited["PATH"] + string(filepath.ListSeparator) + value
		default:
			environment[f.envName(name)] = value
		}
	}
	return environment
}

// checkConnectHeaders finds a variable that `connect` is to fill in, and that the editor does not hand it.
func (f *filler) checkConnectHeaders(entry Entry, environment Environment) {
	upstream, _ := entry.Upstream()
	for _, header := range slices.Sorted(maps.Keys(upstream.Headers)) {
		for _, v := range variablesIn(upstream.Headers[header]) {
			if _, isSet := environment[f.envName(v.name)]; v.form == "${X}" && !isSet {
				f.noteGap(Gap{
					Kind:   Fatal,
					Reason: fmt.Sprintf("its header %s needs the variable %s, which does not reach `mcpdesk connect`", header, v.name),
					Next:   "Add " + v.name + " to the entry's variables, or set it where the editor is started.",
				})
			}
		}
	}
}

func (f *filler) startLimit(launcher editors.Launcher) (_ time.Duration, setBy string) {
	if milliseconds, err := strconv.Atoi(f.editorEnv[launcher.StartLimitVariable]); err == nil && milliseconds > 0 {
		return time.Duration(milliseconds) * time.Millisecond, launcher.StartLimitVariable
	}
	return launcher.StartLimit, ""
}
