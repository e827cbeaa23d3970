package prompts

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mcpdesk/app/desktop"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Editors lists the editors that a prompt can be sent to.
func Editors() []*editors.Editor {
	return slices.DeleteFunc(slices.Clone(editors.All), func(editor *editors.Editor) bool { return editor.PromptLink == nil })
}

// Send opens an editor's chat with text typed in, and not yet sent.
func Send(editorID, text string) error {
	link, err := chatLink(editorID, text)
	if err != nil {
		return err
	}
	return desktop.Open(link)
}

func chatLink(editorID, text string) (string, error) {
	editor, err := ideconfig.EditorByID(editorID)
	if err != nil {
		return "", usage.Wrap(err)
	}
	link := editor.PromptLink
	if link == nil {
		return "", fmt.Errorf("%s has no link that fills its chat in without sending: paste the prompt there", editor.Name)
	}
	if link.DecodedTwice {
		text = strings.NewReplacer("%", "%25", "&", "%26", "#", "%23", "+", "%2B").Replace(text)
	}
	address := link.Prefix + strings.ReplaceAll(url.QueryEscape(text), "+", "%20") // editors keep a + as it is
	if link.MaxLength > 0 && len(address) > link.MaxLength {
		return "", fmt.Errorf("the prompt is too long for a link to %s: paste it there", editor.Name)
	}
	return address, nil
}
