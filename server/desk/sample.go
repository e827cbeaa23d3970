package desk

import "math/rand/v2"

var (
	sampleThings = []string{
		"The printer", "Single sign-on", "The build server", "The VPN",
		"Invoice export", "The demo laptop", "Search", "The chat panel",
	}
	sampleFaults = []string{
		"is offline", "times out", "shows a blank page",
		"is slow in the morning", "asks for a password twice", "lost its settings",
	}
	sampleOwners = []string{"ada@example.com", "ada@example.com", "sam@example.com", "sam@example.com", ServiceAccount}
)

// Samples makes up tickets, with a mix of owners and statuses.
func Samples(count int) []Ticket {
	tickets := make([]Ticket, count)
	for i := range tickets {
		subject := anyOf(sampleThings) + " " + anyOf(sampleFaults)
		owner := anyOf(sampleOwners)
		tickets[i] = Ticket{
			Summary: Summary{
				Subject:     subject,
				Status:      anyOf(Statuses),
				Requester:   owner,
				Attribution: attributionOf(owner),
				CreatedAt:   Now(),
			},
			Body: subject + ". This is sample data from the lab.",
		}
		if tickets[i].Status == Solved {
			tickets[i].ResolvedAt = new(Now())
		}
	}
	return tickets
}

func anyOf[T any](choices []T) T { return choices[rand.IntN(len(choices))] }
