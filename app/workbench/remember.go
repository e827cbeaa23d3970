package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/app/toolbook"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/client"
)

// TargetOf is for an entry that the caller has found, and has leave to launch. It launches nothing.
func (s Service) TargetOf(ctx context.Context, host ideconfig.Host, entry ideconfig.Entry, project string) (Target, error) {
	return s.registeredTarget(ctx, host, entry, Selector{Scope: edits.Scope{Project: project}})
}

// registeredTarget is one whose tools are remembered.
func (s Service) registeredTarget(ctx context.Context, host ideconfig.Host, entry ideconfig.Entry, selector Selector) (Target, error) {
	target, err := targetOf(host, entry, selector)
	target.Options = entry.Options
	if err != nil || !selector.Spec.IsZero() { // a variable or a header that was typed may bring other tools
		return target, err
	}
	target.book = s.Toolbook
	target.listing = toolbook.ListingFor(host.Fill(entry, selector.Project))
	target.listing.Hide = target.server.Hide
	target.listing.Trusted = s.IsBuiltIn(ctx, entry)
	return target, nil
}

// Listing says whose tools the target's are. It is zero unless they are remembered.
func (t Target) Listing() toolbook.Listing { return t.listing }

// Remember notes the tools that a client with no capabilities got from the target, or from another with the same launch.
func (t Target) Remember(tools []client.Tool) ([]toolbook.Tool, error) {
	t.listing.Tools = client.Definitions(tools)
	return t.book.See(t.listing)
}

// remember never fails a session: the tools can be used all the same.
func (s *Session) remember() {
	if s.book == nil {
		return
	}
	target := s.Target
	target.listing.Capabilities = s.client.Capabilities()
	target.listing.ByUs = true
	_, s.NotRemembered = target.Remember(s.Tools)
}

// Changes lists how the server's tools differ from the accepted ones, in any editor. Only a registered server has any.
func (t Target) Changes() []toolbook.Change {
	if t.book == nil {
		return nil
	}
	return t.book.Recall(t.listing.Server).Changes
}

// AcceptChanges accepts the changes that have been seen, so that nothing newer slips in unread.
// Only if there are none does it launch the server, to look for some.
func (s Service) AcceptChanges(ctx context.Context, selector Selector) ([]toolbook.Change, error) {
	if selector.Name == "" || !selector.Spec.IsZero() {
		return nil, errNotRemembered
	}
	selector.Name = s.Servers.SpellingOf(selector.Scope, selector.Name)
	if len(s.Toolbook.Recall(selector.Name).Changes) > 0 {
		return s.Toolbook.Accept(selector.Name)
	}
	target, err := s.Find(ctx, selector)
	if err != nil {
		return nil, err
	}
	if target.book == nil {
		return nil, errNotRemembered
	}
	session, err := target.Open(ctx, Callbacks{})
	if err != nil {
		return nil, err
	}
	session.Close()
	if session.NotRemembered != nil {
		return nil, session.NotRemembered
	}
	return s.Toolbook.Accept(selector.Name)
}

var errNotRemembered = usage.Errorf("only the tools of a server in an editor's file are remembered: give its name alone")

// RemarkOnUnknownTools names the tools that a server did not have when its tools were last listed. It launches nothing.
func (s Service) RemarkOnUnknownTools(server string, tools []string) string {
	known := s.Toolbook.Recall(server).ToolNames()
	unknown := slices.DeleteFunc(slices.Clone(tools), func(tool string) bool { return slices.Contains(known, strings.TrimSpace(tool)) })
	if len(known) == 0 || len(unknown) == 0 {
		return ""
	}
	return fmt.Sprintf("%s has not listed %s. Check the spelling with `mcpdesk tools %[1]s`.", server, strings.Join(unknown, ", "))
}
