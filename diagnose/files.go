package diagnose

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

func (r *run) checkProject() {
	check := pass("%s", r.Project)
	if r.Project == "" {
		check = skip("None is chosen, so only user-level files are read.")
	} else if info, err := os.Stat(r.Project); err != nil || !info.IsDir() {
		check = fail(causeProjectMissing, r.Project+" is not a folder.", "Choose the project's folder again.")
		r.Project = ""
	}
	r.report(about{id: "project", title: "Project folder"}, check)
}

// readConfigs keeps the files that their editors can use, and reports the others.
func (r *run) readConfigs() {
	var found []string
	var broken []ideconfig.Config
	for _, editor := range editors.All {
		if len(r.Editors) > 0 && !slices.Contains(r.Editors, editor) {
			continue
		}
		for _, file := range r.Host.Files(editor, r.Project) {
			config := ideconfig.Read(file)
			if config.Err != nil || config.Rejected != nil {
				broken = append(broken, config)
			}
			if config.Exists || config.Err != nil {
				r.configs, found = append(r.configs, config), append(found, editor.Name)
			}
		}
	}
	check := skip("No editor has an MCP config file yet.")
	if len(found) > 0 {
		check = pass("Found %s: %s.", counted(len(found), "file"), strings.Join(slices.Compact(found), ", "))
	}
	r.report(about{id: "config-files", title: "Config files"}, check)
	for _, config := range broken {
		r.report(about{id: "config", title: "Config file", file: &config.File}, fileFault(config))
	}
}

func fileFault(config ideconfig.Config) Check {
	if fault, ok := errors.AsType[*ideconfig.FileError](config.Err); ok {
		cause := causeUnreadable
		if errors.As(fault, new(*jsonc.SyntaxError)) {
			cause = causeSyntax
		}
		return fail(cause, fmt.Sprintf("%s: %v.", fault.Path, fault.Err), fault.Next)
	}
	detail := fmt.Sprintf("%s: %v. %s then ignores the whole file.", config.File.Path, config.Rejected, config.File.Editor.Name)
	if errors.Is(config.Rejected, ideconfig.ErrBOM) {
		return fail(causeBOM, detail, "Save the file as UTF-8 without a BOM.")
	}
	return fail(causeSyntax, detail, "Remove it: this editor reads only plain JSON.")
}

// entriesNamed finds a server in the usable files. hidden says that an unusable file may hold it too.
func (r *run) entriesNamed(name string) (entries []ideconfig.Entry, hidden bool) {
	for _, config := range r.configs {
		entry, found := config.Entry(name)
		switch {
		case config.Err != nil, found && config.Rejected != nil:
			hidden = true
		case found:
			entries = append(entries, entry)
		}
	}
	return entries, hidden
}

func (r *run) nameOtherServers() {
	var names []string
	for _, config := range r.configs {
		for _, entry := range config.Entries {
			if !r.isOurName(entry.Name) {
				names = append(names, fmt.Sprintf("%q", entry.Name))
			}
		}
	}
	if len(names) == 0 {
		return
	}
	slices.Sort(names)
	check := skip("Also registered, and not launched: " + strings.Join(slices.Compact(names), ", ") + ".")
	check.Next = "Check one with `mcpdesk diagnose NAME`."
	r.report(about{id: "other-servers", title: "Other servers"}, check)
}
