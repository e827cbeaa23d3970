package store

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mcpdesk/server/desk"
)

func TestASearchFindsWhatReadingEveryTicketWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(longest int) (text string) {
		pieces := []string{"a", "b", "é", "É", " ", `"`, "%", "_", `\`, "*", "😀", " OR ", "日本"}
		for range 1 + random.IntN(longest) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	s, bodies := openAt(t, Memory), map[int64]string{}
	check(t, s.DeleteTicket(t.Context(), 1001))
	check(t, s.DeleteTicket(t.Context(), 1002))
	check(t, s.DeleteTicket(t.Context(), 1003))
	for i := range 150 {
		made, err := s.InsertTicket(t.Context(), desk.Ticket{Body: text(60)})
		check(t, err)
		number, _ := desk.TicketNumber(made.ID)
		switch bodies[number] = made.Body; i % 5 {
		case 0:
			check(t, s.DeleteTicket(t.Context(), number))
			delete(bodies, number)
		case 1:
			bodies[number] = text(60)
			_, err = s.ChangeTicket(t.Context(), number, func(ticket *desk.Ticket) error { ticket.Body = bodies[number]; return nil })
			check(t, err)
		}
	}
	_, err := s.pool.ExecContext(t.Context(), "INSERT INTO ticket_trigrams (ticket_trigrams, rank) VALUES ('integrity-check', 1)")
	check(t, err)

	matches := 0
	for i := range 600 {
		search := desk.Search{Text: desk.Fold(text(4)), Before: 1100 + random.Int64N(100), Limit: 200}
		if whole, exists := bodies[1004+int64(i)]; exists {
			search.Text = desk.Fold(whole)
		}
		var want, got []string
		for number := search.Before - 1; number > 1000; number-- {
			if strings.Contains(desk.Fold(bodies[number]), search.Text) {
				want = append(want, desk.TicketID(number))
			}
		}
		found, err := s.Tickets(t.Context(), search)
		check(t, err)
		for _, ticket := range found {
			got = append(got, ticket.ID)
		}
		if matches += len(want); !slices.Equal(got, want) {
			t.Fatalf("%+v finds %v, want %v", search, got, want)
		}
	}
	if matches < 1000 {
		t.Errorf("only %d matches were compared", matches)
	}
}
