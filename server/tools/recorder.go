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

// recorder writes the outcome of each operation to the journal.
type recorder struct{ journal *journal.Journal }

// record counts a call, and enters it in each of the journal's books that it belongs in.
func (r recorder) record(ctx context.Context, who access, op operation, began time.Time, result any, err error) {
	entry := journal.Entry{
		At:         desk.Now(),
		Tool:       op.name,
		Principal:  cmp.Or(who.caller.Principal, "unknown"),
		Transport:  who.caller.Transport,
		DurationMs: float64(time.Since(began).Microseconds()) / 1000,
	}
	setOutcome(&entry, result, err)

	books := booksFor(who, op, err)
	if len(books) > 0 { // masking is slow, and a call that is only counted needs none
		secrets := []string{who.caller.Key, who.caller.Password}
		entry.Arguments = journal.MaskJSON(op.arguments, secrets...)
		entry.Detail = journal.MaskText(entry.Detail, secrets...)
		if key, found := issuedKeyOf(who); found {
			entry.Principal = "key:" + key.Label
			entry.KeyID = key.ID
		}
	}
	r.journal.Record(entry, books...)
	if slices.Contains(books, journal.Audit) && who.caller.Holds(auth.Admin) {
		r.journal.Flush(ctx) // what an admin changed is on record before the answer
	}
}

func setOutcome(entry *journal.Entry, result any, err error) {
	if err == nil {
		entry.Outcome = journal.OK
		entry.Status = http.StatusOK
		if done, ok := result.(interface{ nextStep() string }); ok {
			entry.Detail = done.nextStep()
		}
		return
	}
	failure := failureOf(err)
	entry.Outcome = journal.Failed
	if failure.Denied {
		entry.Outcome = journal.Denied
	}
	entry.Status = statusOf(err)
	entry.Detail = failure.Error
}

func booksFor(who access, op operation, err error) []journal.Book {
	var books []journal.Book
	if who.state != nil && who.state.Audit {
		books = append(books, journal.Trace)
	}
	if err != nil {
		books = append(books, journal.Errors)
	} else if op.audited {
		books = append(books, journal.Audit)
	}
	return books
}

// issuedKeyOf finds the stored key that a caller came with. It also finds one that is revoked or expired,
// for which the gate knows the caller only as anonymous.
func issuedKeyOf(who access) (auth.Key, bool) {
	if who.state == nil {
		return auth.Key{}, false
	}
	digest := auth.Digest(who.caller.Key)
	for _, key := range who.state.Accounts.Keys {
		if key.Hash == digest || who.caller.ID == "key:"+key.ID {
			return key, true
		}
	}
	return auth.Key{}, false
}
