package diagnose

import (
	"strings"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// usesRevision2026 says whether an editor, which may be nil, can use the entry's server if that has no handshake.
func usesRevision2026(editor *editors.Editor, entry ideconfig.Entry) editors.Support {
	switch {
	case editor == nil:
		return editors.Unknown
	case entry.Command != "":
		return editor.Limits.Revision2026.Stdio
	default:
		return editor.Limits.Revision2026.HTTP
	}
}

// protocolTooNew is for a server that speaks only the 2026 revision.
func protocolTooNew(entry ideconfig.Entry) Check {
	const (
		fact = "The server speaks only the revision 2026-07-28, and turns the handshake of the earlier ones down. "
		next = "Make the server answer initialize too."
	)
	editor := entry.File.Editor
	switch {
	case editor == nil:
		return Warned(causeProtocolTooNew, fact+"These editors cannot use it, and others may not: "+editorsThatNeedAHandshake(entry)+".", next)
	case usesRevision2026(editor, entry) == editors.No:
		return Failed(causeProtocolTooNew, fact+editor.Name+" cannot use it over "+entry.Transport()+".", next)
	default:
		return Warned(causeProtocolTooNew, fact+"It is not known whether "+editor.Name+" can use it.", next)
	}
}

func editorsThatNeedAHandshake(entry ideconfig.Entry) string {
	var names []string
	for _, editor := range editors.All {
		if usesRevision2026(editor, entry) == editors.No {
			names = append(names, editor.Name)
		}
	}
	return strings.Join(names, ", ")
}
