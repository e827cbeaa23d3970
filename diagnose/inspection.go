package diagnose

import (
	"fmt"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// Inspection makes those checks of a diagnosis that launch and call nothing. Goroutines may share one.
type Inspection struct {
	inspector
	blockers []blocker
}

// NewInspection is for entries of configs, which are already read. Of the request it takes Host, Project, Program and BuiltIn.
func NewInspection(request Request, configs []ideconfig.Config) Inspection {
	inspector := newInspector(request, new(indexFiles(configs)))
	return Inspection{inspector: inspector, blockers: inspector.findBlockers()}
}

// Of is the gravest thing that shows in an entry, with a Title that says what that is. It is a Skip for an entry
// that its editor is not meant to use, and nil if only a launch could tell more.
func (i Inspection) Of(entry ideconfig.Entry) *Check {
	found := i.inspect(entry)
	if found == nil {
		return nil
	}
	check := withoutPersonalPaths(i.host, *found).about(&entry.File, entry.Name, i.builtIn)
	return &check
}

func (i Inspection) inspect(entry ideconfig.Entry) *Check {
	spoilsOthers := entry.Cost() != editors.ThatAlone
	switch {
	case entry.Disabled && !spoilsOthers:
		return titled("Switched off", Skipped(SubjectOf(entry)+" is switched off."))
	case entry.IsPart && !spoilsOthers:
		return titled("Not in use", Skipped(SubjectOf(entry)+" is merged into another of that name."))
	}
	if entry.Blocked && !spoilsOthers {
		if blocker := i.findBlocker(entry); blocker != nil {
			return blocker
		}
	}
	found := i.gravestIn(entry)
	switch {
	case found == nil:
		return nil
	case found.Status == Skip:
		return titled("Not in use", *found)
	}
	return titled(TitleOf(found.Cause), *found)
}

func titled(title string, check Check) *Check {
	check.Title = title
	return &check
}

func (i inspector) gravestIn(entry ideconfig.Entry) *Check {
	filled := i.fill(entry)
	found := i.findFault(entry, filled)
	if found == nil {
		found = i.weighUnlaunched(entry, filled)
	}
	if found != nil && found.Status.isGraverThan(Skip) {
		return found
	}
	if exposed := i.exposedKeys(entry); len(exposed) > 0 {
		return &exposed[0].Check
	}
	return found
}

// weighUnlaunched weighs the doubts about a sound entry against the one failure that is certain without a launch.
func (i inspector) weighUnlaunched(entry ideconfig.Entry, filled ideconfig.Filled) *Check {
	var foreseen Check
	isLeftToEditor := filled.Gap != nil && filled.Gap.Kind == ideconfig.EditorsOwn
	if entry.Command != "" && !isLeftToEditor && launch.SearchPathsOf(i.host, filled).Anywhere(filled.Command) == "" {
		detail := "The command " + redact.Text(entry.Command) + " was not found." // as written, since a variable's value may be secret
		foreseen = Failed(wire.CommandNotFound, detail, "Install it, or put its full path in the entry.")
	}
	weighed, _ := weigh(foreseen, i.doubtsAbout(entry, filled))
	gravest := gravestOf(weighed)
	if gravest.Cause == "" {
		return nil
	}
	return &gravest
}

// findBlocker finds the fault, in a file or in another entry, for which the editor does not load a Blocked entry.
func (i Inspection) findBlocker(entry ideconfig.Entry) *Check {
	for _, blocker := range i.blockers {
		isInItsFile := blocker.file.Path == entry.File.Path
		if blocker.file.Editor == entry.File.Editor && (isInItsFile || blocker.cost == editors.EveryFile) {
			return &blocker.Check
		}
	}
	return nil
}

// blocker is a fault that costs its editor a whole file, or all of them.
type blocker struct {
	Check
	file ideconfig.File
	cost editors.Loss
}

func (i inspector) findBlockers() (blockers []blocker) {
	for _, config := range i.files.configs {
		if cost := config.Cost(); cost != editors.ThatAlone {
			blockers = append(blockers, blocker{Check: i.costliestFault(config, cost), file: config.File, cost: cost})
		}
	}
	return blockers
}

func (i inspector) costliestFault(config ideconfig.Config, cost editors.Loss) Check {
	if isFaulty(config) {
		fault := fileFault(config)
		return *titled(TitleOf(fault.Cause), fault)
	}
	for _, entry := range config.Entries {
		if entry.Cost() == cost {
			fault := *i.checkSpelling(entry)
			fault.Detail = fmt.Sprintf("The fault is in %q. %s", entry.Name, fault.Detail)
			return *titled("Another entry keeps the editor from loading it", fault)
		}
	}
	return *titled(TitleOf(causeWrongRoot), wrongRoot(config))
}
