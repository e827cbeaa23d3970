package servers

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

const syncLabel = "sync"

// PlanSync plans to copy one editor's servers, or the named ones, to the scope's editors. It removes none.
// With a project it copies that project's own, and otherwise the user's.
func (s Service) PlanSync(ctx context.Context, scope edits.Scope, from string, names ...string) (*edits.Edit, error) {
	source, err := ideconfig.EditorByID(from)
	if err != nil {
		return nil, usage.Wrap(err)
	}
	project, err := s.Home.ProjectFolder(scope.Project)
	if err != nil {
		return nil, err
	}
	configs := s.Files.WithParked(s.Files.OfNamed([]*editors.Editor{source}, project))
	configs = slices.DeleteFunc(slices.Clone(configs), func(config ideconfig.Config) bool {
		return project != "" && config.File.Level() == ideconfig.UserLevel
	})
	for _, config := range configs {
		if config.Err != nil {
			return nil, config.Err
		}
	}
	chosen, err := registered{all: Gather(configs)}.choose(names)
	if err != nil {
		return nil, fmt.Errorf("in %s: %w", source.Name, err)
	}
	entries, leftOut := copiable(chosen, func(entry ideconfig.Entry) string {
		if entry.Disabled && len(names) == 0 {
			return "it is switched off, and was not named"
		}
		return ""
	})
	if len(entries) == 0 {
		return nil, errors.New(plaintext.Sentences(source.Name+" has no server to copy.", leftOut))
	}
	edit, err := s.planPlacing(ctx, syncLabel, entries, scope, BySignIn)
	if err == nil {
		edit.Remark = leftOut
	}
	return edit, err
}

// choose takes all the servers if none is named.
func (r registered) choose(names []string) (chosen []Server, _ error) {
	if len(names) == 0 {
		return r.all, nil
	}
	for _, name := range names {
		server, err := r.find(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(chosen, func(other Server) bool { return other.Name == server.Name }) {
			chosen = append(chosen, server)
		}
	}
	return chosen, nil
}

// copiable takes each server's preferred entry. leftOut says which it does not take, and why. obstacle may give a further reason.
func copiable(chosen []Server, obstacle func(ideconfig.Entry) string) (entries []ideconfig.Entry, leftOut string) {
	for _, server := range chosen {
		entry := server.Preferred()
		reason := obstacle(entry)
		if err := CheckHasTarget(entry); err != nil {
			reason = err.Error()
		} else if entry.Leak() != nil {
			reason = "its editor merges it with an entry for another URL"
		}
		if reason == "" {
			entries = append(entries, entry)
		} else {
			leftOut = plaintext.Sentences(leftOut, server.Name+" is left out: "+reason+".")
		}
	}
	return entries, leftOut
}

// PlanCopy plans to give a server to editors that lack it, at the level at which it is registered, and switched on.
func (s Service) PlanCopy(ctx context.Context, name string, editorIDs ...string) (*edits.Edit, error) {
	found, err := s.readRegistered(edits.Scope{})
	if err != nil {
		return nil, err
	}
	server, err := found.find(name)
	if err != nil {
		return nil, err
	}
	entries, leftOut := copiable([]Server{server}, func(ideconfig.Entry) string { return "" })
	if len(entries) == 0 {
		return nil, errors.New(leftOut)
	}
	entries[0].Disabled = false
	return s.PlanEntries(ctx, entries, edits.Scope{Editors: editorIDs, Project: entries[0].File.Project})
}
