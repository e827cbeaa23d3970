// Package prompts keeps the canned prompts and the user's own, and hands them to an editor's chat.
package prompts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/assets"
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

// IsOwn reports whether the user wrote a prompt, and so may change it.
func IsOwn(id string) bool { return strings.HasPrefix(id, ownPromptPrefix) }

// Library is the canned prompts, and those that the user keeps in a home folder.
type Library struct {
	Home state.Home
}

func (l Library) file() state.File { return l.Home.File("prompts.json") }

// All lists the canned prompts, and then the user's own. With an error, it lists the canned ones.
func (l Library) All() ([]assets.Prompt, error) {
	document, err := l.file().Read()
	if err != nil {
		return assets.Prompts(), err
	}
	own, err := l.ownPromptsIn(document)
	return append(assets.Prompts(), own...), err
}

func (l Library) ownPromptsIn(document *jsonc.Document) (own []assets.Prompt, _ error) {
	all := document.Get("prompts")
	if all.Exists() && !all.IsObject() {
		return nil, l.file().Fault(all.ErrorAt(`"prompts" must be an object, in braces`))
	}
	for id, value := range all.Members() {
		var saved ownPrompt
		if value.Decode(&saved) != nil || saved.Text == "" || promptNumber(id) == 0 {
			return nil, l.file().Fault(value.ErrorAt(`a prompt needs an id such as "u1", a "title" and a "text"`))
		}
		own = append(own, assets.Prompt{ID: id, Title: saved.Title, Text: saved.Text})
	}
	slices.SortFunc(own, func(a, b assets.Prompt) int { return cmp.Compare(promptNumber(a.ID), promptNumber(b.ID)) })
	return own, nil
}

// promptNumber is the number in the id of a user's prompt, or 0.
func promptNumber(id string) int {
	number, err := strconv.Atoi(strings.TrimPrefix(id, ownPromptPrefix))
	if err != nil || !IsOwn(id) {
		return 0
	}
	return max(number, 0)
}

// Find finds a prompt by its id.
func (l Library) Find(id string) (assets.Prompt, error) {
	all, err := l.All()
	for _, prompt := range all {
		if strings.EqualFold(prompt.ID, strings.TrimSpace(id)) {
			return prompt, nil
		}
	}
	return assets.Prompt{}, cmp.Or(err, usage.Errorf("there is no prompt %q: `mcpdesk prompts` lists them", id))
}

// Save keeps a prompt of the user's, under a new id if it has none, and returns it.
func (l Library) Save(prompt assets.Prompt) (assets.Prompt, error) {
	defer l.Home.Changed.Send()
	prompt.Title = strings.Join(strings.Fields(prompt.Title), " ")
	prompt.Text = strings.TrimSpace(prompt.Text)
	switch {
	case prompt.Title == "" || prompt.Text == "":
		return prompt, usage.Errorf("a prompt needs both a title and a text")
	case utf8.RuneCountInString(prompt.Title) > maxPromptTitle || utf8.RuneCountInString(prompt.Text) > maxPromptText:
		return prompt, usage.Errorf("a prompt's title may have %d characters, and its text %d: shorten it", maxPromptTitle, maxPromptText)
	}
	err := l.file().Update(func(document *jsonc.Document) (*jsonc.Document, error) {
		own, err := l.ownPromptsIn(document)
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

// Delete removes a prompt of the user's.
func (l Library) Delete(id string) error {
	defer l.Home.Changed.Send()
	prompt, err := l.Find(id)
	if err != nil {
		return err
	}
	if !IsOwn(prompt.ID) {
		return usage.Errorf("prompt %s is built in: only your own can be removed", prompt.ID)
	}
	return l.file().Update(func(document *jsonc.Document) (*jsonc.Document, error) {
		return document.Delete("prompts", prompt.ID)
	})
}
