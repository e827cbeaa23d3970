package desk

import (
	"cmp"
	"context"
	"strings"
)

// Fields holds values for some of the fields that an admin may edit.
type Fields struct {
	Subject   *string `json:"subject,omitempty"`
	Body      *string `json:"body,omitempty"`
	Status    *Status `json:"status,omitempty"`
	Requester *string `json:"requester_email,omitempty"` // empty gives it to the service account
}

// Edit is an admin's change to a ticket. What it leaves out stays as it is.
type Edit struct {
	Fields
	// Expected is what the admin saw before editing. The edit is refused if one of these has changed since.
	Expected Fields `json:"expected,omitzero"`
}

// Conflict is a field that somebody else changed while an admin was editing it.
type Conflict struct {
	Field string `json:"field"`
	Saved string `json:"saved"`
}

// ConflictError refuses an edit that would overwrite somebody else's.
type ConflictError struct {
	Refusal
	Conflicts []Conflict
}

func (e *ConflictError) Unwrap() error { return &e.Refusal }

// Edit changes a ticket, all or nothing. Its attribution follows its owner, and resolved_at its status.
func (d *Desk) Edit(ctx context.Context, id string, edit Edit) (Ticket, error) {
	return d.change(ctx, id, func(ticket *Ticket) error {
		edited, err := ticket.with(edit.Fields)
		if err != nil {
			return err
		}
		expected, err := ticket.with(edit.Expected)
		if err != nil {
			return err
		}
		if conflicts := findConflicts(*ticket, expected, edited); len(conflicts) > 0 {
			return &ConflictError{Conflicts: conflicts, Refusal: Refusal{
				Reason: "Somebody else changed " + ticket.ID + " while you were editing it, so nothing was saved.",
				Next:   "Merge their change into yours, and save again.",
			}}
		}
		*ticket = edited
		return nil
	})
}

// with returns a copy of the ticket that has the given fields, checked and in the form in which they are stored.
func (t *Ticket) with(fields Fields) (Ticket, error) {
	status, statusErr := OneOf("status", string(*cmp.Or(fields.Status, &t.Status)), Statuses)
	owner, ownerErr := ownerOf(*cmp.Or(fields.Requester, &t.Requester))

	changed := *t
	changed.Subject = strings.TrimSpace(*cmp.Or(fields.Subject, &t.Subject))
	changed.Body = *cmp.Or(fields.Body, &t.Body)
	changed.Status = status
	changed.Requester = owner
	changed.Attribution = attributionOf(owner)
	if status != t.Status {
		changed.ResolvedAt = nil
		if status == Solved {
			changed.ResolvedAt = new(Now())
		}
	}
	return changed, cmp.Or(
		RequiredText("subject", changed.Subject, maxSubject),
		RequiredText("body", changed.Body, maxBody),
		statusErr,
		ownerErr,
	)
}

// findConflicts lists the fields in which an edit would replace a value that its author has not seen.
// An edit that is sent twice has none, because it replaces nothing the second time.
func findConflicts(saved, expected, edited Ticket) []Conflict {
	var conflicts []Conflict
	compare := func(field, saved, expected, edited string) {
		if !sameText(saved, expected) && !sameText(saved, edited) {
			conflicts = append(conflicts, Conflict{Field: field, Saved: saved})
		}
	}
	compare("subject", saved.Subject, expected.Subject, edited.Subject)
	compare("requester_email", saved.Requester, expected.Requester, edited.Requester)
	compare("status", string(saved.Status), string(expected.Status), string(edited.Status))
	compare("body", saved.Body, expected.Body, edited.Body)
	return conflicts
}

var plainLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// sameText ignores the kind of line end, which a browser does not keep.
func sameText(a, b string) bool { return plainLineEnds.Replace(a) == plainLineEnds.Replace(b) }
