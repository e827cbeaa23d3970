package app

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

const (
	ownPromptPrefix = "u"
	maxPromptTitle  = 100
	maxPromptText   = 100_000
)

// ownPrompt is a prompt of the user's, as its file keeps it under its id.
type ownPrompt struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// IsOwnPrompt reports whether the user wrote a prompt, and so may change it.
func IsOwnPrompt(id string) bool { return strings.HasPrefix(id, ownPromptPrefix) }

func (a *App) promptsFile() stateFile {
	return stateFile{path: filepath.Join(a.home, "prompts.json"), version: 1}
}

// Prompts lists the canned prompts, and then the user's own. With an error, it lists the canned ones.
func (a *App) Prompts() ([]assets.Prompt, error) {
	document, err := a.promptsFile().read()
	if err != nil {
		return assets.Prompts(), err
	}
	own, err := a.ownPromptsIn(document)
	return append(assets.Prompts(), own...), err
}

func (a *App) ownPromptsIn(document *jsonc.Document) (own []assets.Prompt, _ error) {
	all := document.Get("prompts")
	if all.Exists() && !all.IsObject() {
		return nil, a.promptsFile().fault(all.ErrorAt(`"prompts" must be an object, in braces`))
	}
	for id, value := range all.Members() {
		var saved ownPrompt
		if value.Decode(&saved) != nil || saved.Text == "" || promptNumber(id) == 0 {
			return nil, a.promptsFile().fault(value.ErrorAt(`a prompt needs an id such as "u1", a "title" and a "text"`))
		}
		own = append(own, assets.Prompt{ID: id, Title: saved.Title, Text: saved.Text})
	}
	slices.SortFunc(own, func(a, b assets.Prompt) int { return cmp.Compare(promptNumber(a.ID), promptNumber(b.ID)) })
	return own, nil
}

// promptNumber is the number in the id of a user's prompt, or 0.
func promptNumber(id string) int {
	number, err := strconv.Atoi(strings.TrimPrefix(id, ownPromptPrefix))
	if err != nil || !IsOwnPrompt(id) {
		return 0
	}
	return max(number, 0)
}

// Prompt finds a prompt by its id.
func (a *App) Prompt(id string) (assets.Prompt, error) {
	all, err := a.Prompts()
	for _, prompt := range all {
		if strings.EqualFold(prompt.ID, strings.TrimSpace(id)) {
			return prompt, nil
		}
	}
	return assets.Prompt{}, cmp.Or(err, Usagef("there is no prompt %q: `mcpdesk prompts` lists them", id))
}

// SavePrompt keeps a prompt of the user's, under a new id if it has none, and returns it.
func (a *App) SavePrompt(prompt assets.Prompt) (assets.Prompt, error) {
	defer a.changed()
	prompt.Title, prompt.Text = strings.Join(strings.Fields(prompt.Title), " "), strings.TrimSpace(prompt.Text)
	switch {
	case prompt.Title == "" || prompt.Text == "":
		return prompt, Usagef("a prompt needs both a title and a text")
	case utf8.RuneCountInString(prompt.Title) > maxPromptTitle || utf8.RuneCountInString(prompt.Text) > maxPromptText:
		return prompt, Usagef("a prompt's title may have %d characters, and its text %d: shorten it", maxPromptTitle, maxPromptText)
	}
	err := a.promptsFile().update(func(document *jsonc.Document) (*jsonc.Document, error) {
		own, err := a.ownPromptsIn(document)
		if err != nil {
			return nil, err
		}
		if prompt.ID == "" {
			last := 0
			if len(own) > 0 {
				last = promptNumber(own[len(own)-1].ID)
			}
			prompt.ID = ownPromptPrefix + strconv.Itoa(last+1)
		}
		return document.Set(ownPrompt{Title: prompt.Title, Text: prompt.Text}, "prompts", prompt.ID)
	})
	return prompt, err
}

// DeletePrompt removes a prompt of the user's.
func (a *App) DeletePrompt(id string) error {
	defer a.changed()
	prompt, err := a.Prompt(id)
	if err != nil {
		return err
	}
	if !IsOwnPrompt(prompt.ID) {
		return Usagef("prompt %s is built in: only your own can be removed", prompt.ID)
	}
	return a.promptsFile().update(func(document *jsonc.Document) (*jsonc.Document, error) { return document.Delete("prompts", prompt.ID) })
}

// PromptEditors lists the editors that a prompt can be sent to.
func PromptEditors() []*editors.Editor {
	return slices.DeleteFunc(slices.Clone(editors.All), func(editor *editors.Editor) bool { return editor.PromptLink == nil })
}

// SendPrompt opens an editor's chat with text typed in, and not yet sent.
func SendPrompt(editorID, text string) error {
	link, err := promptLink(editorID, text)
	if err != nil {
		return err
	}
	return Open(link)
}

func promptLink(editorID, text string) (string, error) {
	editor, err := ideconfig.EditorByID(editorID)
	if err != nil {
		return "", UsageError{err}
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
