package servers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mcpdesk/app/edits"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
)

// MaxSnippetBytes is far more than any README gives.
const MaxSnippetBytes = 1 << 20

// Addition is any server to register: typed, pasted, or copied from an editor. The variables and
// headers of Spec also apply to the last two.
type Addition struct {
	edits.Scope
	// Name may be left out where the snippet has one. Where it has several, this picks one.
	Name    string
	Spec    Spec
	Snippet string
	From    string // the id of an editor that has the server
	// Values fill in its Blanks, by their names.
	Values map[string]string
	Route  Route
}

// PlanAdd plans a server's entry in each file of the scope, in that file's dialect.
func (s Service) PlanAdd(ctx context.Context, wanted Addition) (*edits.Edit, error) {
	project, err := s.Home.ProjectFolder(wanted.Project)
	if err != nil {
		return nil, err
	}
	entries, err := s.entriesOf(wanted, mostPasted)
	if err != nil {
		return nil, err
	}
	var secrets []string
	for i := range entries {
		secrets = append(secrets, wanted.secretsFor(entries[i])...)
		if err := cmp.Or(checkServerName(entries[i].Name), wanted.completing(&entries[i]), wanted.checkFilledIn(entries[i])); err != nil {
			return nil, err
		}
	}
	edit, err := s.planPlacing(ctx, "register", entries, wanted.Scope, wanted.Route)
	if err != nil {
		return nil, err
	}
	edit.Remark = wanted.Spec.remark(project)
	edit.Secrets = append(edit.Secrets, secrets...)
	return edit, nil
}

// PlanNew plans an entry that has been made elsewhere, in each file of the scope.
func (s Service) PlanNew(ctx context.Context, entry ideconfig.Entry, scope edits.Scope) (*edits.Edit, error) {
	if err := checkServerName(entry.Name); err != nil {
		return nil, err
	}
	return s.planPlacing(ctx, "install", []ideconfig.Entry{entry}, scope, BySignIn)
}

func (s Service) entriesOf(wanted Addition, mostServers int) ([]ideconfig.Entry, error) {
	name := strings.TrimSpace(wanted.Name)
	isTyped, isPasted, isCopied := wanted.Spec.HasTarget(), wanted.Snippet != "", wanted.From != ""
	switch {
	case isTyped && (isPasted || isCopied) || isPasted && isCopied:
		return nil, usage.Errorf("give the server in one way: by its URL, by its command, as a snippet, or from an editor")
	case isPasted:
		return pastedEntries(readPasted, wanted.Snippet, name, mostServers)
	case name == "":
		return nil, ErrNoName
	case isCopied:
		project, _ := s.Settings.ProjectOrChosen(wanted.Project) // PlanAdd has checked it
		return s.copiedEntry(wanted.From, name, project)
	}
	entry, err := wanted.Spec.Entry()
	entry.Name = name
	entry.Command = lastingCommand(entry.Command)
	return []ideconfig.Entry{entry}, err
}

// ErrNoName is for a server that was given no name, and brings none.
var ErrNoName = usage.Errorf("the server needs a name: give one, as in --name notes")

func checkServerName(name string) error {
	const longest = 100
	if name == "" {
		return ErrNoName
	}
	if utf8.RuneCountInString(name) > longest || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return usage.Errorf("a server's name must be one line of at most %d characters", longest)
	}
	return nil
}

// copiedEntry is the one that the editor goes by. Failing that, it is one that the editor does not see, and `list` shows.
func (s Service) copiedEntry(editorID, name, project string) ([]ideconfig.Entry, error) {
	editor, err := ideconfig.EditorByID(editorID)
	if err != nil {
		return nil, usage.Wrap(err)
	}
	var inForce, unseen []ideconfig.Entry
	for _, config := range s.Files.Of(editor, project) {
		if entry, has := config.Entry(name); has && entry.InForce() {
			inForce = append(inForce, entry)
		}
		unseen = slices.Concat(unseen, config.Misplaced, config.Overwritten)
		err = cmp.Or(err, config.Err)
	}
	for _, former := range s.Files.Former(editor, project) {
		unseen = append(unseen, former.Entries...)
	}
	for _, entry := range slices.Concat(inForce, unseen) {
		if entry.Name != name {
			continue
		}
		if errors.Is(entry.Fault, ideconfig.ErrNeedsQuotes) {
			entry.Fault = nil // the copy has them
		}
		if leak := entry.Leak(); leak != nil {
			return nil, fmt.Errorf("%s sends the headers in %s to another URL under that name: see `mcpdesk diagnose NAME`",
				editor.Name, leak.From.File.Path)
		}
		return []ideconfig.Entry{entry}, CheckHasTarget(entry)
	}
	return nil, cmp.Or(err, fmt.Errorf("%s has no server named %q: see `mcpdesk list`", editor.Name, name))
}

// lastingCommand makes ./server absolute, as an editor starts it from another folder.
func lastingCommand(command string) string {
	if _, err := os.Stat(command); err == nil && filepath.Base(command) != command {
		if absolute, err := filepath.Abs(command); err == nil {
			return absolute
		}
	}
	return command
}

// remark warns of an argument that is a file only from here. Only the server knows whether it is a path.
func (s Spec) remark(project string) string {
	here, _ := os.Getwd() // without one, no relative path exists
	for i, arg := range s.Command {
		_, err := os.Stat(arg)
		isRelativePath := err == nil && !filepath.IsAbs(arg) && strings.ContainsAny(arg, `./\`)
		if i > 0 && isRelativePath && here != project {
			return fmt.Sprintf("An editor starts the server from another folder. If %s is a path, give it in full.", arg)
		}
	}
	return ""
}
