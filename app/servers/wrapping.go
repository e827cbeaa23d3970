package servers

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/app/edits"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

// signInProbeTime is how long a URL gets to say that it wants a sign-in.
const signInProbeTime = 5 * time.Second

// wrapping plans one edit that puts MCP Desk in front of servers, or takes it away again.
type wrapping struct {
	Service
	edit  *edits.Edit
	host  ideconfig.Host
	found registered
	// probes has what came of calling each URL, so that it is called once for all editors.
	probes map[string]error
	// committed lists the projects' files that get this user's path to MCP Desk.
	committed []string
}

// planWrapping calls plan for each entry of the named servers, as its own file has it.
func (s Service) planWrapping(
	ctx context.Context, label string, scope edits.Scope, names []string, plan func(*wrapping, ideconfig.Entry),
) (*edits.Edit, error) {
	found, err := s.readRegistered(scope)
	if err != nil {
		return nil, err
	}
	w := &wrapping{Service: s, edit: s.Edits.Begin(label), host: s.Home.NewShell(ctx).Host, found: found, probes: map[string]error{}}
	var planned []string
	for _, name := range names {
		server, err := found.findInScope(name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(planned, server.Name) {
			continue
		}
		planned = append(planned, server.Name)
		for _, entry := range oncePerFile(server.Entries) {
			plan(w, entry)
		}
		w.edit.Add(unreadMentioning(found.configs, server.Name)...)
	}
	if len(w.committed) > 0 && !found.onlyProject {
		w.ask(fmt.Sprintf("Your own path to MCP Desk would go into %s, which may get committed. Go on?", strings.Join(w.committed, ", ")))
	}
	return w.edit, nil
}

// oncePerFile leaves out an entry that an editor only borrows from the file of another, which is in the list too.
func oncePerFile(entries []ideconfig.Entry) []ideconfig.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(entry ideconfig.Entry) bool {
		return entry.File.IsShared() && slices.ContainsFunc(entries, func(other ideconfig.Entry) bool {
			return other.File.EditorsPath() == entry.File.EditorsPath() && !other.File.IsShared()
		})
	})
}

func (w *wrapping) ask(question string) {
	if !strings.Contains(w.edit.Question, question) {
		w.edit.Question = strings.TrimSpace(w.edit.Question + "\n" + question)
	}
}

// wrapperOf is the entry's wrapper, or a new one with no work.
func (w *wrapping) wrapperOf(entry ideconfig.Entry) ideconfig.Wrapper {
	if present := entry.Written().Wrapper; present.IsPresent() {
		return present
	}
	return w.host.NewWrapper(entry.File, w.Program.Command())
}

// rewrap plans to give an entry a wrapper, and other texts. It returns the change, which may have been refused.
func (w *wrapping) rewrap(ctx context.Context, entry ideconfig.Entry, wanted ideconfig.Wrapper, texts ideconfig.Server) *ideconfig.Change {
	written := entry.Written()
	change := w.Edits.History.PlanWrapping(written, wanted, texts)
	w.edit.Add(change)
	if written.Wrapper.IsPresent() || !wanted.HasWork() {
		return change
	}
	if err := w.checkWrappable(ctx, entry, change); err != nil {
		change.Err = err
		return change
	}
	w.edit.NeedsProgram = true
	if w.host.IsCommitted(entry.File) {
		w.committed = append(w.committed, entry.File.Path)
		w.edit.Note(change, "The project's file now has your own path to MCP Desk, so do not commit it like this.")
	}
	return change
}

func (w *wrapping) checkWrappable(ctx context.Context, entry ideconfig.Entry, change *ideconfig.Change) error {
	server, _ := w.found.find(entry.Name) // the entry is its
	for _, other := range server.Entries {
		if other.File.Editor == entry.File.Editor && other.HasArgsOfAnotherFile() {
			return other.CheckWrappable()
		}
	}
	if err := entry.Written().CheckWrappable(); err != nil || entry.Command != "" || entry.HasAuthorization() {
		return err
	}
	err := w.probe(ctx, entry)
	if wire.CauseOf(err) == wire.Unauthorized || wire.WantsSignIn(err) {
		return entry.SignInWouldBeLost("the server asks for a sign-in", "Sign in first, with `mcpdesk login` or on its page, and try again.")
	}
	if err != nil {
		w.edit.Note(change, fmt.Sprintf("It does not answer now, so it is not known whether %s signs in to it. If it does, undo this.", entry.File.Editor.Name))
	}
	return nil
}

// probe calls an entry's URL as its editor would. Naming the server was consent to that.
func (w *wrapping) probe(ctx context.Context, entry ideconfig.Entry) error {
	server, err := client.ServerOfEntry(w.host, entry, w.found.project)
	if err != nil {
		return err
	}
	key := fmt.Sprint(server.URL, server.Headers)
	if outcome, isKnown := w.probes[key]; isKnown {
		return outcome
	}
	ctx, cancel := context.WithTimeout(ctx, signInProbeTime)
	defer cancel()
	session, err := server.Open(ctx, client.Options{})
	if err == nil {
		session.Close()
	}
	w.probes[key] = err
	return err
}

// isOnlyAPart is for an entry with no command or URL, which its editor merges into another.
func isOnlyAPart(entry ideconfig.Entry) bool {
	return entry.IsPart && !entry.HasTarget()
}
