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
		for _, config := range r.configsOf(editor) {
			r.configs, found = append(r.configs, config), append(found, editor.Name)
		}
	}
	check := skip("No editor has an MCP config file yet.")
	if len(found) > 0 {
		check = pass("Found %s: %s.", counted(len(found), "file"), strings.Join(slices.Compact(found), ", "))
	}
	r.report(about{id: "config-files", title: "Config files"}, check)
	for _, config := range r.configs {
		subject := about{id: "config", title: "Config file", file: &config.File}
		r.stray = slices.Concat(r.stray, config.Misplaced, config.Overwritten)
		switch isFaulty := config.Err != nil || config.Rejected != nil; {
		case isFaulty && config.File.IsSection() && slices.ContainsFunc(r.configs, isFaultyWhole(config.File)):
		case isFaulty:
			r.report(subject, fileFault(config))
		case r.wantsAny(config.Overwritten):
			r.report(subject, rootTwice(config))
		case r.wantsAny(config.Misplaced), config.HasStrayContainer() && r.stopsAWantedEntry(config):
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

// isFaultyWhole picks the file that has this section, if its fault is reported there.
func isFaultyWhole(section ideconfig.File) func(ideconfig.Config) bool {
	return func(whole ideconfig.Config) bool {
		return whole.File.Path == section.Path && !whole.File.IsSection() && (whole.Err != nil || whole.Rejected != nil)
	}
}

// configsOf leaves out another program's file, where nothing else suggests that the editor is in use.
func (r *run) configsOf(editor *editors.Editor) []ideconfig.Config {
	configs := slices.DeleteFunc(new(ideconfig.Reader).Configs(r.Host, editor, r.Project), func(config ideconfig.Config) bool {
		return !config.Exists && config.Err == nil
	})
	hasOwn := slices.ContainsFunc(configs, func(config ideconfig.Config) bool { return !config.File.IsShared() })
	if hasOwn || len(r.Editors) > 0 || r.Host.Installed(editor) {
		return configs
	}
	return slices.DeleteFunc(configs, func(config ideconfig.Config) bool { return r.Host.IsAnothersOwn(config.File) })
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
		check := fail(cause, fmt.Sprintf("%s: %v.", fault.Path, fault.Err), fault.Next)
		if cause == causeSyntax && ideconfig.HasPlainText(config.File) {
			return check.mendedBy(Repair{Label: "Use plain characters", MendText: UsePlainText, Home: config.File})
		}
		return check
	}
	effect := "ignores the whole file"
	if config.Cost() == editors.EveryFile {
		effect = "does not start"
	}
	detail := fmt.Sprintf("%s: %v. %s then %s.", config.File.Path, config.Rejected, config.File.Editor.Name, effect)
	switch {
	case errors.Is(config.Rejected, ideconfig.ErrBOM):
		return fail(causeBOM, detail, "Save the file as UTF-8 without a BOM.").
			mendedBy(Repair{Label: "Remove the BOM", MendText: RemoveBOM, Home: config.File})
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

func rootTwice(config ideconfig.Config) Check {
	file := config.File
	detail := fmt.Sprintf("%s has %q more than once. %s reads only the last, and so not %s.",
		file.Path, file.Root(), file.Editor.Name, namesOf(config.Overwritten))
	check := fail(causeRootTwice, detail, "Put all the servers in one block.")
	isInLastToo := func(entry ideconfig.Entry) bool {
		_, found := config.Entry(entry.Name)
		return found
	}
	if !slices.ContainsFunc(config.Overwritten, func(entry ideconfig.Entry) bool { return !isInLastToo(entry) }) {
		check.Status = Warn
	}
	return check.mendedBy(Repair{Label: "Join the blocks", MendText: JoinRoots, Home: file})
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
	live, hasHome := r.Host.HomeOf(former)
	if !hasHome {
		live = r.Host.UserFiles(former.Editor)[0]
	}
	check := fail(causeStranded, fmt.Sprintf("%s has %s, but %s reads %s instead.", former.Path, namesOf(stray), former.Editor.Name, live.Path),
		"Copy the servers there, or delete them from the old file.")
	holdsKey := slices.ContainsFunc(stray, func(entry ideconfig.Entry) bool { return entry.LiteralKey() != "" })
	// A project's servers may be a stranger's, and are not for every project. Its keys are not for one more file of it.
	if hasHome && (former.Project == "" || !holdsKey) {
		check = check.mendedBy(Repair{Label: "Copy the servers", Stray: stray, Home: live})
	}
	r.report(about{id: "config", title: "Config file", file: &former}, check)
}

// reportSpoilers names the entries that were not asked about, where they stop one that was.
func (r *run) reportSpoilers(config ideconfig.Config) {
	if config.Rejected != nil || !r.stopsAWantedEntry(config) {
		return
	}
	for _, entry := range config.Entries {
		if !r.wants(entry.Name) && entry.Cost() != editors.ThatAlone {
			r.report(about{id: "entry", title: "Entry", file: &entry.File, server: entry.Name}, *r.checkSpelling(entry))
		}
	}
}

func (r *run) stopsAWantedEntry(faulty ideconfig.Config) bool {
	return slices.ContainsFunc(r.configs, func(config ideconfig.Config) bool {
		isStopped := faulty.Cost() == editors.EveryFile && config.File.Editor == faulty.File.Editor ||
			faulty.Cost() == editors.WholeFile && config.File == faulty.File
		return isStopped && r.wantsAny(config.Entries)
	})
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
		case found && !entry.IsPart:
			entries = append(entries, entry)
		}
	}
	return entries, hidden || slices.ContainsFunc(r.stray, func(entry ideconfig.Entry) bool { return entry.Name == name })
}
