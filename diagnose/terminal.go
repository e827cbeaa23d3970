package diagnose

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/launch"
)

// terminalTrial finds out why a server that ends at once in its editor works in a terminal. It starts the
// server again with more and more of the terminal's variables, of which PATH is one.
type terminalTrial struct {
	*prober
	entry    ideconfig.Entry
	filled   ideconfig.Filled
	terminal ideconfig.Environment
}

// perProcessVariables are those in which any two processes differ.
var perProcessVariables = []string{"_", "PWD", "OLDPWD", "SHLVL"}

// compareWithTerminal names the difference that makes the launch fail. It returns failure itself if there is none.
func (p *prober) compareWithTerminal(ctx context.Context, entry ideconfig.Entry, failure Check) Check {
	t := terminalTrial{prober: p, entry: entry, filled: p.fill(entry), terminal: p.host.TerminalEnvironment()}
	differences := t.differences()
	if len(differences) == 0 || !t.worksWith(ctx, differences) {
		return failure
	}
	if again := p.routeTo(entry, t.filled).reach(ctx, nil); again.fault == nil {
		return failure // the fault has simply passed
	}
	likely := slices.DeleteFunc(slices.Clone(differences), func(name string) bool {
		return name != "PATH" && !strings.Contains(failure.Detail, name)
	})
	if t.worksWith(ctx, likely) {
		differences = likely
	}
	needed := fewest(differences, func(names []string) bool { return t.worksWith(ctx, names) })
	switch {
	case len(needed) == 0:
		failure.Next = "It works with all of your terminal's variables. Compare them with what " + entry.File.Editor.Name + " passes on."
		return failure
	case slices.Contains(needed, "PATH"):
		return t.blamePath(ctx, needed, failure)
	}
	return t.blameVariables(needed, failure)
}

// differences names the terminal's variables that the server does not get as they are there.
func (t terminalTrial) differences() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(t.terminal)) {
		given, isGiven := t.filled.Environment[name]
		_, isEntrysOwn := t.filled.Env[name]
		if (!isGiven || given != t.terminal[name]) && (!isEntrysOwn || name == "PATH") && !slices.Contains(perProcessVariables, name) {
			names = append(names, name)
		}
	}
	return names
}

func (t terminalTrial) worksWith(ctx context.Context, names []string) bool {
	return t.works(ctx, t.entry, t.with(t.filled, names))
}

func (t terminalTrial) with(filled ideconfig.Filled, names []string) ideconfig.Filled {
	filled.Environment = maps.Clone(filled.Environment)
	for _, name := range names {
		filled.Environment[name] = t.terminal[name]
	}
	return filled
}

// fewest finds the candidates that are needed, given that all of them together work. It gives up past a handful.
func fewest(candidates []string, works func([]string) bool) (needed []string) {
	const most = 5
	for len(needed) < most {
		last := sort.Search(len(candidates), func(i int) bool { return works(slices.Concat(needed, candidates[:i+1])) })
		if last == len(candidates) {
			return nil
		}
		needed, candidates = append(needed, candidates[last]), candidates[:last]
		if works(needed) {
			slices.Sort(needed)
			return needed
		}
	}
	return nil
}

func (t terminalTrial) blameVariables(names []string, failure Check) Check {
	editor, list := t.entry.File.Editor.Name, strings.Join(names, ", ")
	detail := fmt.Sprintf("The server needs your terminal's %s, which %s does not pass on. %s", list, editor, failure.Detail)
	check := Failed(causeVariableNotPassed, detail, "Add "+list+" to the entry's variables.")

	// Naming a variable helps only if the editor has it, which a desktop editor may not.
	own := t.host.EditorEnvironment(t.entry.File, t.project)
	editorHasAll := !slices.ContainsFunc(names, func(name string) bool { return own[name] != t.terminal[name] })
	if named, possible := t.entry.Passing(names...); possible && editorHasAll {
		if t.entry.File.Launcher().Source == editors.Desktop {
			check.Next += " " + editor + " must have them too: set them for your desktop session."
		}
		return check.MendedBy(patching("Pass the variables on", named))
	}
	if t.host.IsCommitted(t.entry.File) {
		check.Next = "Export " + list + " in your shell's profile, and start " + editor + " again. " +
			"Or add the server to your own files, without --project, and with the values."
		return check
	}
	withValues := t.entry.Patch()
	for _, name := range names {
		withValues.Env[name] = t.terminal[name]
	}
	return check.MendedBy(patching("Add the variables", withValues))
}

func (t terminalTrial) blamePath(ctx context.Context, needed []string, failure Check) Check {
	editor := t.entry.File.Editor.Name
	inEditor := launch.SearchPathsOf(t.host, t.filled).Resolve(t.filled.Command)
	inTerminal := launch.SearchPathsOf(t.host, t.with(t.filled, []string{"PATH"})).Resolve(t.filled.Command)
	difference := fmt.Sprintf("The server needs your terminal's PATH, which %s does not have.", editor)
	const otherFile = "The server needs your terminal's %s, and %s runs %s."
	if inTerminal.Program != inEditor.Program {
		difference = fmt.Sprintf(otherFile, inTerminal.Program, editor, inEditor.Program)
	} else if inTerminal.Interpreter != inEditor.Interpreter {
		difference = fmt.Sprintf(otherFile, inTerminal.Interpreter, editor, inEditor.Interpreter)
	}
	check := Failed(causeOtherProgram, difference+" "+failure.Detail, "Give the command's full path, or give the entry that PATH.")
	if t.host.IsCommitted(t.entry.File) {
		check.Next = nextForCommittedPath
		return check
	}
	variables := slices.DeleteFunc(slices.Clone(needed), func(name string) bool { return name == "PATH" })
	for _, candidate := range t.pathRepairs(inTerminal, inEditor) {
		mended := t.entry
		mended.Command, mended.Args = candidate.Command, candidate.Args
		mended.Env = maps.Clone(t.entry.Env)
		maps.Copy(mended.Env, candidate.Env)
		if t.works(ctx, t.entry, t.with(t.fill(mended), variables)) { // the next diagnosis names any variables that it also needs
			return check.MendedBy(patching("Use the terminal's program", candidate))
		}
	}
	return check
}

// pathRepairs lists the edits that might give the editor the terminal's programs, the smallest first.
func (t terminalTrial) pathRepairs(terminal, editor launch.Resolved) (candidates []ideconfig.Entry) {
	withPath := func(path string) ideconfig.Entry {
		candidate := t.entry.Patch()
		candidate.Command, candidate.Env["PATH"] = terminal.Program, path
		return candidate
	}
	if terminal.Program != editor.Program {
		candidate := t.entry.Patch()
		candidate.Command = terminal.Program
		candidates = append(candidates, candidate)
	}
	if terminal.Interpreter != editor.Interpreter {
		interpreted := t.entry.Patch()
		interpreted.Command, interpreted.Args = terminal.Interpreter, slices.Concat([]string{terminal.Program}, t.entry.Args)
		path := launch.JoinPath(filepath.Dir(terminal.Interpreter), launch.JoinPath(editor.Path...))
		candidates = append(candidates, withPath(path), interpreted)
	}
	return append(candidates, withPath(t.terminal["PATH"]))
}
