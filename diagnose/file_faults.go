package diagnose

import (
	"errors"
	"fmt"
	"slices"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

func fileFault(config ideconfig.Config) Check {
	if fault, ok := errors.AsType[*ideconfig.FileError](config.Err); ok {
		cause := causeUnreadable
		if errors.As(fault, new(*jsonc.SyntaxError)) {
			cause = causeSyntax
		}
		check := Failed(cause, fmt.Sprintf("%s: %v.", fault.Path, fault.Err), fault.Next)
		if cause == causeSyntax && ideconfig.HasPlainText(config.File) {
			return check.MendedBy(Repair{Label: "Use plain characters", MendText: UsePlainText, Home: config.File})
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
		return Failed(causeBOM, detail, "Save the file as UTF-8 without a BOM.").
			MendedBy(Repair{Label: "Remove the BOM", MendText: RemoveBOM, Home: config.File})
	case errors.Is(config.Rejected, ideconfig.ErrEmpty):
		return Failed(causeSyntax, detail, "Put {} in it, or delete it.")
	}
	return Failed(causeSyntax, detail, "Remove that: this editor does not allow it.")
}

func wrongRoot(config ideconfig.Config) Check {
	file, wrong := config.File, config.Misplaced[0].File
	stray := slices.DeleteFunc(slices.Clone(config.Misplaced), func(entry ideconfig.Entry) bool { return entry.File != wrong })
	detail := fmt.Sprintf("%s has %s under %q, and %s reads only %q.", file.Path, namesOf(stray), wrong.Root(), file.Editor.Name, file.Root())
	next := fmt.Sprintf("Put the servers under %q.", file.Root())
	return Failed(causeWrongRoot, detail, next).MendedBy(Repair{Label: "Move the servers", Stray: stray, Home: file})
}

func rootTwice(config ideconfig.Config) Check {
	file := config.File
	detail := fmt.Sprintf("%s has %q more than once. %s reads only the last, and so not %s.",
		file.Path, file.Root(), file.Editor.Name, namesOf(config.Overwritten))
	check := Failed(causeRootTwice, detail, "Put all the servers in one block.")
	isLost := func(entry ideconfig.Entry) bool {
		_, isInLastBlock := config.Entry(entry.Name)
		return !isInLastBlock
	}
	if !slices.ContainsFunc(config.Overwritten, isLost) {
		check.Status = Warn
	}
	return check.MendedBy(Repair{Label: "Join the blocks", MendText: JoinRoots, Home: file})
}

// stranded is for entries in a file that their editor no longer reads.
func stranded(host ideconfig.Host, former ideconfig.File, stray []ideconfig.Entry) Check {
	live, hasHome := host.HomeOf(former)
	if !hasHome {
		live = host.UserFiles(former.Editor)[0]
	}
	detail := fmt.Sprintf("%s has %s, but %s reads %s instead.", former.Path, namesOf(stray), former.Editor.Name, live.Path)
	check := Failed(causeStranded, detail, "Copy the servers there, or delete them from the old file.")
	holdsKey := slices.ContainsFunc(stray, func(entry ideconfig.Entry) bool { return entry.LiteralKey() != "" })
	// A project's servers may be a stranger's, and are not for every project. Its keys are not for one more file of it.
	if hasHome && (former.Project == "" || !holdsKey) {
		return check.MendedBy(Repair{Label: "Copy the servers", Stray: stray, Home: live})
	}
	return check
}
