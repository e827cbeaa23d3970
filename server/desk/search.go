package desk

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// TicketFilter is what a caller may ask of the tickets. Blank parts match everything.
type TicketFilter struct {
	ID          string `json:"id,omitempty" jsonschema:"one ticket, which then comes with its body, comments and resolved_at"`
	Status      string `json:"status,omitempty" jsonschema:"open, pending, solved or all"`
	Requester   string `json:"requester_email,omitempty" jsonschema:"the owner's address"`
	Attribution string `json:"attribution,omitempty" jsonschema:"customer or service_account"`
	Query       string `json:"query,omitempty" jsonschema:"text in the subject or body, in any letter case; also a ticket's id, or with an @ any part of its owner's address"`
}

// Search is a checked TicketFilter with its page, as a Store needs it. Zero parts match everything.
type Search struct {
	Number      int64
	IDPrefix    string // leading digits of the number
	Status      Status
	Requester   string
	InRequester string // a part of the address
	Attribution Attribution
	Text        string // already folded
	Before      int64  // only numbers below this one
	Limit       int
}

// Find returns up to limit matching tickets, newest first, from those older than the number before.
func (d *Desk) Find(ctx context.Context, filter TicketFilter, before int64, limit int) ([]Summary, error) {
	if err := OptionalText("query", filter.Query, maxSubject); err != nil {
		return nil, err
	}
	search := Search{
		Requester: normalEmail(filter.Requester),
		Text:      Fold(strings.TrimSpace(filter.Query)),
		Before:    before,
		Limit:     limit,
	}
	var err error
	if strings.TrimSpace(filter.Status) != "" {
		const all Status = "all"
		search.Status, err = OneOf("status", filter.Status, slices.Concat(Statuses, []Status{all}))
		if err != nil {
			return nil, err
		}
		if search.Status == all {
			search.Status = ""
		}
	}
	if strings.TrimSpace(filter.Attribution) != "" {
		search.Attribution, err = OneOf("attribution", filter.Attribution, Attributions)
		if err != nil {
			return nil, err
		}
	}
	if strings.TrimSpace(filter.ID) != "" {
		number, isID := TicketNumber(filter.ID)
		if !isID {
			return nil, nil
		}
		search.Number = number
	}
	return d.findAny(ctx, expandSearch(search), limit)
}

// expandSearch gives a search for each thing that its text may be: words, a ticket's id, or an address.
func expandSearch(search Search) []Search {
	searches := []Search{search}
	other := search
	other.Text = ""
	number, isID := TicketNumber(search.Text)
	switch {
	case isID && (search.Number == 0 || search.Number == number):
		other.Number = number
		searches = append(searches, other)
	case strings.Contains(search.Text, "@"):
		other.InRequester = search.Text
		searches = append(searches, other)
	}
	return searches
}

// findAny returns the newest tickets that any of the searches finds. Joined with OR, none could use its index.
func (d *Desk) findAny(ctx context.Context, searches []Search, limit int) ([]Summary, error) {
	all := []Summary{}
	for _, search := range searches {
		found, err := d.store.Tickets(ctx, search)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.SortFunc(all, func(a, b Summary) int { return cmp.Compare(b.Number(), a.Number()) })
	all = slices.CompactFunc(all, func(a, b Summary) bool { return a.ID == b.ID })
	return all[:min(len(all), limit)], nil
}

// CompleteID returns up to limit ids that start with what was typed, newest first.
func (d *Desk) CompleteID(ctx context.Context, typed string, limit int) ([]string, error) {
	digits := strings.ToUpper(strings.TrimSpace(typed))
	if strings.HasPrefix(idPrefix, digits) {
		digits = ""
	}
	digits = strings.TrimPrefix(digits, idPrefix)
	if strings.Trim(digits, "0123456789") != "" {
		return nil, nil
	}
	tickets, err := d.store.Tickets(ctx, Search{IDPrefix: digits, Limit: limit})
	ids := make([]string, len(tickets))
	for i, ticket := range tickets {
		ids[i] = ticket.ID
	}
	return ids, err
}
