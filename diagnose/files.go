package diagnose

import (
	"slices"
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// files are the editors' config files, as one diagnosis has read them.
type files struct {
	configs []ideconfig.Config
	// stray entries are under a key, or in a file, that their editor does not read.
	stray []ideconfig.Entry

	// usable has the entries by their name, and rejected the names in files that their editor refuses.
	usable        map[string][]*ideconfig.Entry
	rejected      map[string]bool
	hasUnreadable bool
}

func indexFiles(configs []ideconfig.Config) files {
	f := files{configs: configs, usable: map[string][]*ideconfig.Entry{}, rejected: map[string]bool{}}
	for _, config := range configs {
		f.hasUnreadable = f.hasUnreadable || config.Err != nil
		for i := range config.Entries {
			entry := &config.Entries[i]
			if isFaulty(config) {
				f.rejected[entry.Name] = true
			} else if !entry.IsPart {
				f.usable[entry.Name] = append(f.usable[entry.Name], entry)
			}
		}
	}
	return f
}

// names lists the name of every entry, in use or not.
func (f *files) names() (names []string) {
	for _, config := range f.configs {
		for _, entry := range config.Entries {
			names = append(names, entry.Name)
		}
	}
	for _, entry := range f.stray {
		names = append(names, entry.Name)
	}
	return names
}

// entriesNamed finds a server in the usable files. hidden says that a fault which has been reported may be hiding it.
func (f *files) entriesNamed(name string) (entries []ideconfig.Entry, hidden bool) {
	for _, entry := range f.usable[name] {
		entries = append(entries, *entry)
	}
	isStray := slices.ContainsFunc(f.stray, func(entry ideconfig.Entry) bool { return entry.Name == name })
	return entries, f.hasUnreadable || f.rejected[name] || isStray
}

// fileReader reads the files, and reports the faults of each as a whole.
type fileReader struct {
	files
	request Request
	section *Section
}

func readFiles(request Request, section *Section) *files {
	r := &fileReader{request: request, section: section}
	chosen := editors.All
	if len(request.Editors) > 0 {
		isLeftOut := func(editor *editors.Editor) bool { return !slices.Contains(request.Editors, editor) }
		chosen = slices.DeleteFunc(slices.Clone(editors.All), isLeftOut)
	}
	var configs []ideconfig.Config
	for _, editor := range chosen {
		configs = append(configs, r.configsOf(editor)...)
	}
	r.files = indexFiles(configs)
	section.Report(Subject{ID: "config-files", Title: "Config files"}, summarizeConfigs(r.configs))
	for _, config := range r.configs {
		r.stray = slices.Concat(r.stray, config.Misplaced, config.Overwritten)
		r.checkConfig(config)
		r.reportSpoilers(config)
	}
	for _, editor := range chosen {
		for _, file := range request.Host.FormerFiles(editor, request.Project) {
			r.checkFormerFile(file)
		}
	}
	return &r.files
}

// configsOf leaves out another program's file, where nothing else suggests that the editor is in use.
func (r *fileReader) configsOf(editor *editors.Editor) []ideconfig.Config {
	host := r.request.Host.Naming(r.request.Editors...)
	configs := new(ideconfig.Reader).Configs(host, editor, r.request.Project)
	configs = slices.DeleteFunc(configs, func(config ideconfig.Config) bool { return !config.Exists && config.Err == nil })
	hasOwn := slices.ContainsFunc(configs, func(config ideconfig.Config) bool { return !config.File.IsShared() })
	if hasOwn || len(r.request.Editors) > 0 || host.Installed(editor) {
		return configs
	}
	return slices.DeleteFunc(configs, func(config ideconfig.Config) bool { return host.IsAnothersOwn(config.File) })
}

func summarizeConfigs(configs []ideconfig.Config) Check {
	if len(configs) == 0 {
		return Skipped("No editor has an MCP config file yet.")
	}
	var names []string
	for _, config := range configs {
		names = append(names, config.File.Editor.Name)
	}
	return Passed("Found %s: %s.", Counted(len(configs), "file"), strings.Join(slices.Compact(names), ", "))
}

func (r *fileReader) checkConfig(config ideconfig.Config) {
	switch {
	case isFaulty(config) && r.isSectionOfFaultyFile(config.File):
		// The whole file's fault says it all.
	case isFaulty(config):
		r.reportFile(config.File, fileFault(config))
	case r.wantsAny(config.Overwritten):
		r.reportFile(config.File, rootTwice(config))
	case r.wantsAny(config.Misplaced), config.HasStrayContainer() && r.stopsAWantedEntry(config):
		r.reportFile(config.File, wrongRoot(config))
	}
}

func (r *fileReader) reportFile(file ideconfig.File, check Check) {
	r.section.Report(Subject{ID: "config", Title: "Config file", File: &file}, check)
}

func isFaulty(config ideconfig.Config) bool { return config.Err != nil || config.Rejected != nil }

func (r *fileReader) isSectionOfFaultyFile(file ideconfig.File) bool {
	return file.IsSection() && slices.ContainsFunc(r.configs, func(whole ideconfig.Config) bool {
		return whole.File.Path == file.Path && !whole.File.IsSection() && isFaulty(whole)
	})
}

func (r *fileReader) wantsAny(entries []ideconfig.Entry) bool {
	return slices.ContainsFunc(entries, func(entry ideconfig.Entry) bool { return r.request.wants(entry.Name) })
}

// checkFormerFile looks for entries that never reached the file which the editor reads now.
func (r *fileReader) checkFormerFile(former ideconfig.File) {
	mayHaveArrived := func(entry ideconfig.Entry) bool {
		return slices.ContainsFunc(r.configs, func(live ideconfig.Config) bool {
			_, found := live.Entry(entry.Name)
			return live.File.Editor == former.Editor && (found || live.Err != nil)
		})
	}
	stray := slices.DeleteFunc(ideconfig.Read(former).Entries, mayHaveArrived)
	r.stray = append(r.stray, stray...)
	wanted := slices.DeleteFunc(stray, func(entry ideconfig.Entry) bool { return !r.request.wants(entry.Name) })
	if len(wanted) > 0 {
		r.reportFile(former, stranded(r.request.Host, former, wanted))
	}
}

// reportSpoilers names the entries that were not asked about, where they stop one that was.
func (r *fileReader) reportSpoilers(config ideconfig.Config) {
	if config.Rejected != nil || !r.stopsAWantedEntry(config) {
		return
	}
	inspector := newInspector(r.request, &r.files)
	for _, entry := range config.Entries {
		if !r.request.wants(entry.Name) && entry.Cost() != editors.ThatAlone {
			r.section.Report(aboutEntry(entry, "entry", "Entry"), *inspector.checkSpelling(entry))
		}
	}
}

func (r *fileReader) stopsAWantedEntry(faulty ideconfig.Config) bool {
	return slices.ContainsFunc(r.configs, func(config ideconfig.Config) bool {
		isStopped := faulty.Cost() == editors.EveryFile && config.File.Editor == faulty.File.Editor ||
			faulty.Cost() == editors.WholeFile && config.File == faulty.File
		return isStopped && r.wantsAny(config.Entries)
	})
}
