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
	chosen := slices.DeleteFunc(slices.Clone(editors.All), func(e *editors.Editor) bool { return len(r.Editors) > 0 && !slices.Contains(r.Editors, e) })
	for _, editor := range chosen {
		for _, file := range r.Host.Files(editor, r.Project) {
			if config := ideconfig.Read(file); config.Exists || config.Err != nil {
				r.configs, found = append(r.configs, config), append(found, editor.Name)
			}
		}
	}
	check := skip("No editor has an MCP config file yet.")
	if len(found) > 0 {
		check = pass("Found %s: %s.", counted(len(found), "file"), strings.Join(slices.Compact(found), ", "))
	}
	r.report(about{id: "config-files", title: "Config files"}, check)
	for _, config := range r.configs {
		subject := about{id: "config", title: "Config file", file: &config.File}
		if r.stray = append(r.stray, config.Misplaced...); config.Err != nil || config.Rejected != nil {
			r.report(subject, fileFault(config))
		} else if r.wantsAny(config.Misplaced) {
			r.report(subject, wrongRoot(config))
		}
		r.reportSpoilers(config)
	}
	for _, editor := range chosen {
		for _, file := range r.Host.FormerFiles(editor, r.Project) {
			r.checkFormerFile(file)
		}
	}
}

func (r *run) wantsAny(entries []ideconfig.Entry) bool {
	return slices.ContainsFunc(entries, func(entry ideconfig.Entry) bool { return r.wants(entry.Name) })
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
	switch {
	case errors.Is(config.Rejected, ideconfig.ErrBOM):
		return fail(causeBOM, detail, "Save the file as UTF-8 without a BOM.").mendedBy(Repair{Label: "Remove the BOM", WithoutBOM: &config.File})
	case errors.Is(config.Rejected, ideconfig.ErrEmpty):
		return fail(causeSyntax, detail, "Put {} in it, or delete it.")
	}
	return fail(causeSyntax, detail, "Remove that: this editor does not allow it.")
}

func wrongRoot(config ideconfig.Config) Check {
	file, wrong := config.File, config.Misplaced[0].File
	stray := slices.DeleteFunc(slices.Clone(config.Misplaced), func(entry ideconfig.Entry) bool { return entry.File != wrong })
	return fail(causeWrongRoot, fmt.Sprintf("%s has %s under %q, and %s reads only %q.", file.Path, namesOf(stray), wrong.Root(), file.Editor.Name, file.Root()),
		fmt.Sprintf("Put the servers under %q.", file.Root())).mendedBy(Repair{Label: "Move the servers", Stray: stray, Home: file})
}

// checkFormerFile looks for entries that never reached the file which the editor reads now.
func (r *run) checkFormerFile(former ideconfig.File) {
	stray := slices.DeleteFunc(ideconfig.Read(former).Entries, func(entry ideconfig.Entry) bool {
		return slices.ContainsFunc(r.configs, func(live ideconfig.Config) bool {
			_, found := live.Entry(entry.Name)
			return live.File.Editor == former.Editor && (found || live.Err != nil)
		})
	})
	r.stray = append(r.stray, stray...)
	if stray = slices.DeleteFunc(stray, func(entry ideconfig.Entry) bool { return !r.wants(entry.Name) }); len(stray) == 0 {
		return
	}
	live := r.Host.UserFiles(former.Editor)[0]
	check := fail(causeStranded, fmt.Sprintf("%s has %s, but %s reads %s instead.", former.Path, namesOf(stray), former.Editor.Name, live.Path),
		"Copy the servers there, or delete them from the old file.")
	if former.Project == "" { // a project's servers may be a stranger's, and are not for every project
		check = check.mendedBy(Repair{Label: "Copy the servers", Stray: stray, Home: live})
	}
	r.report(about{id: "config", title: "Config file", file: &former}, check)
}

// reportSpoilers names the entries that were not asked about, where they stop one that was.
func (r *run) reportSpoilers(config ideconfig.Config) {
	if config.Rejected != nil || !r.wantsAny(config.Entries) {
		return
	}
	for _, entry := range config.Entries {
		if !r.wants(entry.Name) && spoilsFile(entry) {
			r.report(about{id: "entry", title: "Entry", file: &entry.File, server: entry.Name}, *r.checkSpelling(entry))
		}
	}
}

func spoilsFile(entry ideconfig.Entry) bool {
	return entry.File.Dialect().AllOrNothing && (entry.Fault != nil || entry.WrongDialect() != "")
}

func namesOf(entries []ideconfig.Entry) string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return listed(names)
}

// listed quotes the first few names.
func listed(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

// entriesNamed finds a server in the usable files. hidden says that a fault which has been reported may be hiding it.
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
	return entries, hidden || slices.ContainsFunc(r.stray, func(entry ideconfig.Entry) bool { return entry.Name == name })
}
