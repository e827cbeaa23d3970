package launch

import (
	"cmp"
	"maps"

	"mcpdesk/ideconfig"
)

// AsEditorWould is an entry's command with the program, variables and working folder that its editor would give it.
// An entry that is in no editor's file is started as a shell would start it.
func AsEditorWould(host ideconfig.Host, filled ideconfig.Filled) Command {
	found := SearchPathsOf(host, filled).Resolve(filled.Command)
	environment := maps.Clone(filled.Environment)
	environment["PATH"] = JoinPath(found.Path...)
	command := Command{Program: cmp.Or(found.Program, filled.Command), Args: filled.Args, Env: environment.Lines(), Foreign: true}
	if filled.File.Editor != nil {
		command.Dir = filled.Cwd
	}
	return command
}
