package cli

import (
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
	test, status := suite.DefaultCRUD, ""
	command := &cobra.Command{
		Use: "crud", Short: "Create, read, comment on, close and find a ticket", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			status = strings.ToLower(strings.TrimSpace(status))
			if test.LeaveOpen = status == "open"; !test.LeaveOpen && status != "solved" {
				return usage.Errorf("--status must be solved or open, not %q", status)
			}
			if c.yes { // otherwise the question says it
				c.warnOfProbe()
			}
			consent := func(question string) bool { return c.agrees(command.Context(), question) }
			result, err := c.desk.RunCRUD(command.Context(), test, consent, func(step suite.Step) {
				if !c.json {
					c.line("%s %-8s %s", diagnose.Status(step.Status).Symbol(), step.Name, step.Detail)
				}
			})
			if err != nil {
				return err
			}
			return c.result(result, result.OK, func() { c.line("\n%s", result.Summary()) })
		},
	}
	flags := command.Flags()
	flags.StringVar(&test.Subject, "subject", test.Subject, "the ticket's subject, as `TEXT`")
	flags.StringVar(&test.Body, "body", test.Body, "the ticket's body, as `TEXT`")
	flags.StringVar(&test.Requester, "requester", test.Requester, "the owner's `EMAIL`; empty leaves it to the bot")
	flags.StringVar(&status, "status", "solved", "the final `STATUS`: solved, or open to skip the close")
	return command
}

func (c *ticketCommands) ticketsCommand() *cobra.Command {
	var status, cursor string
	command := &cobra.Command{
		Use: "tickets [ID]", Short: "List the newest 50 tickets, or show one's thread", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c.warnOfProbe()
			if len(args) == 1 {
				ticket, err := c.desk.Ticket(command.Context(), args[0])
				if err != nil {
					return err
				}
				return c.result(ticket, true, func() { c.printThread(ticket) })
			}
			page, err := c.desk.Tickets(command.Context(), status, cursor)
			if err != nil {
				return err
			}
			return c.result(page, true, func() { c.printTickets(page) })
		},
	}
	command.Flags().StringVar(&status, "status", "all", "only tickets with this `STATUS`: "+strings.Join(tickets.Statuses, ", "))
	command.Flags().StringVar(&cursor, "cursor", "", "go on from the `CURSOR` that an earlier page gave")
	return command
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
		c.line("\n%s, %s\n  %s", message.Author, message.At.Local().Format(time.DateTime), strings.ReplaceAll(message.Body, "\n", "\n  "))
	}
}
