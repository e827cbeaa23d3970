package cli

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/ticketapi"
)

// ticketCommands read and test the tickets.
type ticketCommands struct {
	*terminal
	desk     *tickets.Desk
	settings *state.Store
}

func (c *ticketCommands) crudCommand() *cobra.Command {
	test := suite.DefaultCRUD
	var status string
	command := &cobra.Command{
		Use: "crud", Short: "Test the ticket server: create, read, comment on, close and find a ticket", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return c.runCRUD(command.Context(), test, status) },
	}
	flags := command.Flags()
	flags.StringVar(&test.Subject, "subject", test.Subject, "the ticket's subject, as `TEXT`")
	flags.StringVar(&test.Body, "body", test.Body, "the ticket's body, as `TEXT`")
	flags.StringVar(&test.Requester, "requester", test.Requester, "the owner's `EMAIL`; empty leaves it to the bot")
	flags.StringVar(&status, "status", "solved", "the final `STATUS`: solved, or open to skip the close")
	return command
}

func (c *ticketCommands) runCRUD(ctx context.Context, test suite.CRUD, status string) error {
	status = strings.ToLower(strings.TrimSpace(status))
	if status != "open" && status != "solved" {
		return usage.Errorf("--status must be solved or open, not %q", status)
	}
	test.LeaveOpen = status == "open"
	if c.yes { // otherwise the question says it
		c.warnOfProbe()
	}
	result, err := c.desk.RunCRUD(ctx, test, c.consent(ctx), c.printStep)
	if err != nil {
		return err
	}
	return c.result(result, result.OK, func() { c.line("\n%s", result.Summary()) })
}

func (c *ticketCommands) printStep(step suite.Step) {
	if !c.json {
		c.line("%s %-8s %s", diagnose.Status(step.Status).Symbol(), step.Name, step.Detail)
	}
}

func (c *ticketCommands) ticketsCommand() *cobra.Command {
	var status, cursor string
	command := &cobra.Command{
		Use: "tickets [ID]", Short: "List the newest 50 tickets, or show one's thread", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c.warnOfProbe()
			if len(args) == 1 {
				return c.showTicket(command.Context(), args[0])
			}
			return c.listTickets(command.Context(), status, cursor)
		},
	}
	command.Flags().StringVar(&status, "status", "all", "only tickets with this `STATUS`: "+strings.Join(tickets.Statuses, ", "))
	command.Flags().StringVar(&cursor, "cursor", "", "go on from the `CURSOR` that an earlier page gave")
	return command
}

func (c *ticketCommands) showTicket(ctx context.Context, id string) error {
	ticket, err := c.desk.Ticket(ctx, id)
	if err != nil {
		return err
	}
	return c.result(ticket, true, func() { c.printThread(ticket) })
}

func (c *ticketCommands) listTickets(ctx context.Context, status, cursor string) error {
	page, err := c.desk.Tickets(ctx, status, cursor)
	if err != nil {
		return err
	}
	return c.result(page, true, func() { c.printTickets(page) })
}

func (c *ticketCommands) warnOfProbe() {
	settings, _ := c.settings.Read() // the call itself reports a fault
	if warning := settings.ProbeWarning(); warning != "" {
		c.remark("%s", warning)
	}
}

func (c *ticketCommands) printTickets(page ticketapi.TicketPage) {
	if len(page.Tickets) == 0 {
		c.remark("No ticket matches. `mcpdesk crud` makes one.")
		return
	}
	const subjectWidth = 60
	rows := [][]string{{"ID", "SUBJECT", "EMAIL", "STATUS"}}
	for _, ticket := range page.Tickets {
		if utf8.RuneCountInString(ticket.Subject) > subjectWidth {
			ticket.Subject = fmt.Sprintf("%.*s…", subjectWidth-1, ticket.Subject)
		}
		rows = append(rows, []string{ticket.ID, ticket.Subject, ticket.Requester, ticket.Status})
	}
	c.table(rows)
	if page.NextCursor != "" {
		c.remark("For older tickets, add --cursor %s", page.NextCursor)
	}
}

func (c *ticketCommands) printThread(ticket ticketapi.Ticket) {
	c.line("%s (%s): %s", ticket.ID, ticket.Status, ticket.Subject)
	for _, message := range ticket.Thread() {
		c.line("\n%s, %s", message.Author, message.At.Local().Format(time.DateTime))
		c.line("  %s", strings.ReplaceAll(message.Body, "\n", "\n  "))
	}
}
