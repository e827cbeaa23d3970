package tools

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/journal"
)

// record counts a call, and enters it in each of the journal's books that it belongs in.
func (s *Service) record(ctx context.Context, a access, op operation, began time.Time, result any, err error) {
	entry := journal.Entry{
		At: desk.Now(), Tool: op.name, Principal: cmp.Or(a.caller.Principal, "unknown"), Transport: a.caller.Transport,
		Outcome: journal.OK, Status: http.StatusOK, DurationMs: float64(time.Since(began).Microseconds()) / 1000,
	}
	var books []journal.Book
	if a.state != nil && a.state.Audit {
		books = append(books, journal.Trace)
	}
	if err != nil {
		books = append(books, journal.Errors)
		entry.Outcome, entry.Status, entry.Detail = journal.Failed, statusOf(err), failureOf(err).Error
		if failureOf(err).Denied {
			entry.Outcome = journal.Denied
		}
	} else if done, ok := result.(interface{ nextStep() string }); ok {
		entry.Detail = done.nextStep()
	}
	audited := op.audited && err == nil
	if audited {
		books = append(books, journal.Audit)
	}
	if len(books) > 0 {
		own := []string{a.caller.Key, a.caller.Password}
		entry.Arguments, entry.Detail = journal.MaskJSON(op.arguments, own...), journal.MaskText(entry.Detail, own...)
		if key, found := issuedKeyOf(a); found {
			entry.Principal, entry.KeyID = "key:"+key.Label, key.ID
		}
	}
	s.journal.Record(entry, books...)
	if audited && a.caller.Holds(auth.Admin) {
		s.journal.Flush(ctx) // what an admin changed is on record before the answer
	}
}

// issuedKeyOf finds the stored key that a caller came with. It also finds one that is revoked or expired,
// for which the gate knows the caller only as anonymous.
func issuedKeyOf(a access) (auth.Key, bool) {
	if a.state == nil {
		return auth.Key{}, false
	}
	keys, digest := a.state.Accounts.Keys, auth.Digest(a.caller.Key)
	i := slices.IndexFunc(keys, func(key auth.Key) bool { return key.Hash == digest || a.caller.ID == "key:"+key.ID })
	if i < 0 {
		return auth.Key{}, false
	}
	return keys[i], true
}
