package diagnose

import (
	"path/filepath"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
)

const nextForCommittedPath = "A project's file is shared, so a path of yours does not belong in it. " +
	"Add the program's folder to PATH in your shell's profile, or register the server for every project instead."

// Repair says how to mend a finding. It is a value: whoever asked for the diagnosis carries it out.
type Repair struct {
	Label string
	// Entries are to be written, without the variables that DropEnv names.
	Entries []Rewrite
	DropEnv []string
	// Patches are to be written over entries, each in its own File.
	Patches []ideconfig.Entry
	// MendText is to be done to the file Home.
	MendText TextRepair
	// Stray entries are to be brought to Home, the file where their editor looks for them.
	Stray []ideconfig.Entry
	Home  ideconfig.File
	// Action is what a built-in server's own check asks for beyond files, such as a restart. Only that server reads it.
	Action any

	// spansFiles is set for a merged entry whose command and arguments are in different files. A repair writes only one.
	spansFiles bool
}

// TextRepair is a repair of a file as a whole.
type TextRepair int

// The repairs. The zero value is none.
const (
	RemoveBOM TextRepair = iota + 1
	UsePlainText
	JoinRoots
)

// Rewrite is the entry that a file should have.
type Rewrite struct {
	File   ideconfig.File
	Server ideconfig.Server
}

// MendedBy offers a repair, unless that would write an entry whose file, or whose command or URL, is not known.
func (c Check) MendedBy(repair Repair) Check {
	if repair.spansFiles {
		c.Next += " That is left to you, as the entry's command is in one file and its arguments in another."
		return c
	}
	isUnknown := func(entry ideconfig.Entry) bool { return entry.File.Editor == nil || !entry.HasTarget() }
	if len(repair.Stray) > 0 || !slices.ContainsFunc(repair.written(), isUnknown) {
		c.Repair, c.Fixable = &repair, true
	}
	return c
}

// Rewriting is the repair that gives an entry another command or URL, with its arguments. The entry's other keys stay.
func Rewriting(label string, entry ideconfig.Entry, with ideconfig.Server) Repair {
	return Repair{Label: label, Entries: []Rewrite{{File: entry.File, Server: with}}, spansFiles: entry.HasArgsOfAnotherFile()}
}

// patching is the repair for all else, such as a folder or one value. It takes an ideconfig.Entry.Patch.
func patching(label string, entry ideconfig.Entry) Repair {
	return Repair{Label: label, Patches: []ideconfig.Entry{entry}, spansFiles: entry.HasArgsOfAnotherFile()}
}

// written lists the entries that the repair writes, each with the file that it goes to.
func (r Repair) written() []ideconfig.Entry {
	entries := slices.Clone(r.Patches)
	for _, each := range r.Entries {
		entries = append(entries, ideconfig.Entry{Server: each.Server, File: each.File})
	}
	for _, stray := range r.Stray {
		if stray.File.Path != r.Home.Path {
			entries = append(entries, ideconfig.Entry{Server: stray.Server, Cwd: stray.Cwd, File: r.Home})
		}
	}
	return entries
}

// withoutPersonalPaths takes a finding's repair away if that would put one of this user's paths or keys into a project's file.
func withoutPersonalPaths(host ideconfig.Host, check Check) Check {
	isPersonal := func(entry ideconfig.Entry) bool { return AddsPersonalPath(host, entry) }
	if check.Repair == nil || !slices.ContainsFunc(check.Repair.written(), isPersonal) {
		return check
	}
	check.Repair, check.Fixable = nil, false
	check.Next += " That is left to you, as it would put a path or a key of yours into a project's file. " +
		"The server could be registered for every project instead."
	return check
}

// AddsPersonalPath reports whether writing an entry would put one of this user's paths or keys into a project's file.
func AddsPersonalPath(host ideconfig.Host, wanted ideconfig.Entry) bool {
	if !host.IsCommitted(wanted.File) {
		return false
	}
	present, _ := ideconfig.Read(wanted.File).Entry(wanted.Name)
	if present.RunsMCPDesk() && filepath.IsAbs(present.Command) {
		return false // register has written this user's path there, and a repair only keeps it current
	}
	if wanted.LiteralKey() != "" && present.LiteralKey() == "" {
		return true // a merge has brought it from the user's own file
	}
	before := strings.Join(append(present.Texts(), present.Cwd), "\n")
	return slices.ContainsFunc(append(wanted.Texts(), wanted.Cwd), func(text string) bool {
		isPersonal := mentionsFolder(text, host.Home) || mentionsFolder(text, wanted.File.Project)
		return isPersonal && !strings.Contains(before, text)
	})
}

func mentionsFolder(text, folder string) bool {
	separator := string(filepath.Separator)
	return len(folder) > 1 && strings.Contains(text+separator, folder+separator)
}
