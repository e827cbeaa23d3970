package desk

import (
	"cmp"
	"context"
	"strings"
)

// Edit is an admin's change to a ticket. What it leaves out stays as it is.
type Edit struct {
	Subject   *string `json:"subject,omitempty"`
	Body      *string `json:"body,omitempty"`
	Status    *Status `json:"status,omitempty"`
	Requester *string `json:"requester_email,omitempty"` // empty gives it to the service account
}

// Edit changes a ticket, all or nothing. Its attribution follows its owner, and resolved_at its status.
func (d *Desk) Edit(ctx context.Context, id string, edit Edit) (Ticket, error) {
	return d.change(ctx, id, func(t *Ticket) error {
		status, statusErr := OneOf("status", string(*cmp.Or(edit.Status, &t.Status)), Statuses)
		owner, ownerErr := ownerOf(*cmp.Or(edit.Requester, &t.Requester))
		if status != t.Status {
			if t.ResolvedAt = nil; status == Solved {
				t.ResolvedAt = new(Now())
			}
		}
		t.Subject, t.Body = strings.TrimSpace(*cmp.Or(edit.Subject, &t.Subject)), *cmp.Or(edit.Body, &t.Body)
		t.Status, t.Requester, t.Attribution = status, owner, attributionOf(owner)
		return cmp.Or(RequiredText("subject", t.Subject, maxSubject), RequiredText("body", t.Body, maxBody), statusErr, ownerErr)
	})
}
