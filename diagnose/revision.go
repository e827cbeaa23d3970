package diagnose

import (
	"strings"

	"mcpdesk/ideconfig/editors"
)

const nextForNewProtocol = "Make the server answer initialize too, as a server on an official SDK does by default."

// revision2026Of says whether an editor can use a server with no handshake. Of no editor, that is unknown.
func revision2026Of(editor *editors.Editor) editors.Support {
	if editor == nil {
		return editors.Unknown
	}
	return editor.Limits.Revision2026
}

// protocolTooNew is for a server that speaks only the 2026 revision. editor is nil for one that is in no file.
func protocolTooNew(editor *editors.Editor) Check {
	const fact = "The server speaks only the revision 2026-07-28, and turns the handshake of the earlier ones down. "
	switch {
	case editor == nil:
		return Warned(causeProtocolTooNew, fact+editorsWithoutRevision2026(), nextForNewProtocol)
	case editor.Limits.Revision2026 == editors.No:
		return Failed(causeProtocolTooNew, fact+editor.Name+" cannot use it.", nextForNewProtocol)
	}
	return Warned(causeProtocolTooNew, fact+"It is not known whether "+editor.Name+" can use it.", nextForNewProtocol)
}

func editorsWithoutRevision2026() string {
	var names []string
	for _, editor := range editors.All {
		if editor.Limits.Revision2026 == editors.No {
			names = append(names, editor.Name)
		}
	}
	return "These editors cannot use it, and others may not: " + strings.Join(names, ", ") + "."
}
