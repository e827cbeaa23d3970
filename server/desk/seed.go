package desk

import "time"

// Seed is the sample data of a new store. Each ticket tells of one way in which MCP set-ups fail.
type Seed struct {
	Tickets   []Ticket
	Customers []Customer
	Assets    []Asset
}

// NewSeed returns the sample data, dated in the days before now.
func NewSeed(now time.Time) Seed {
	hoursAgo := func(hours time.Duration) time.Time { return now.Add(-hours * time.Hour) }
	const support = "support@example.com"
	return Seed{
		Tickets: []Ticket{{
			Summary: Summary{
				ID: "TCK-1001", Subject: "Editor connects but finds zero tools",
				Status: Open, Requester: "ada@example.com", Attribution: ByCustomer, CreatedAt: hoursAgo(72),
			},
			Body: "The editor shows the server as connected, with no error, yet the chat has no tools to call.",
		}, {
			Summary: Summary{
				ID: "TCK-1002", Subject: "The reply never arrived",
				Status: Pending, Requester: ServiceAccount, Attribution: ByServiceAccount, CreatedAt: hoursAgo(48),
			},
			Body: "An assistant filed this for a customer and left out requester_email. The call succeeded, so nobody noticed.",
			Comments: []Comment{{
				Author: support,
				Body:   "We replied, but the reply went to the bot that owns the ticket.",
				At:     hoursAgo(46),
			}},
		}, {
			Summary: Summary{
				ID: "TCK-1003", Subject: "Host name rotated after a redeploy",
				Status: Solved, Requester: "sam@example.com", Attribution: ByCustomer, CreatedAt: hoursAgo(24),
			},
			Body: "The remote server worked yesterday. Today the URL in my editor's config no longer resolves.",
			Comments: []Comment{{
				Author: support,
				Body:   "The platform issued a new host name. Registering the new URL mended it.",
				At:     hoursAgo(22),
			}},
			ResolvedAt: new(hoursAgo(22)),
		}},
		Customers: []Customer{
			{Email: "ada@example.com", Name: "Ada Example", Plan: "enterprise", Region: "eu", Phone: "+1-202-555-0101"},
			{Email: "sam@example.com", Name: "Sam Example", Plan: "starter", Region: "us", Phone: "+1-202-555-0102"},
		},
		Assets: []Asset{
			{ID: "AST-1", Name: "Demo laptop", Site: "stage", Status: "active"},
			{ID: "AST-2", Name: "Build server", Site: "lab", Status: "maintenance"},
		},
	}
}
