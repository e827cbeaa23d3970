package cli

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"mcpdesk/app"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/probe"
	"mcpdesk/diagnose/suite"
)

func (run *invocation) crudCommand() *cobra.Command {
	test, status := suite.DefaultCRUD, ""
	command := &cobra.Command{
		Use: "crud", Short: "Create, read, comment on, close and find a ticket", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			status = strings.ToLower(strings.TrimSpace(status))
			if test.LeaveOpen = status == "open"; !test.LeaveOpen && status != "solved" {
				return app.Usagef("--status must be solved or open, not %q", status)
			}
			if run.yes { // otherwise the question says it
				run.warnOfProbe()
			}
			consent := func(question string) bool { return run.agrees(command.Context(), question) }
			result, err := run.app.RunCRUDAsking(command.Context(), test, consent, func(step suite.Step) {
				if !run.json {
					run.line("%s %-8s %s", diagnose.Status(step.Status).Symbol(), step.Name, step.Detail)
				}
			})
			if err != nil {
				return err
			}
			return run.result(result, result.OK, func() { run.line("\n%s", result.Summary()) })
		},
	}
	flags := command.Flags()
	flags.StringVar(&test.Subject, "subject", test.Subject, "the ticket's subject, as `TEXT`")
	flags.StringVar(&test.Body, "body", test.Body, "the ticket's body, as `TEXT`")
	flags.StringVar(&test.Requester, "requester", test.Requester, "the owner's `EMAIL`; empty leaves it to the bot")
	flags.StringVar(&status, "status", "solved", "the final `STATUS`: solved, or open to skip the close")
	return command
}

func (run *invocation) ticketsCommand() *cobra.Command {
	var status, cursor string
	command := &cobra.Command{
		Use: "tickets [ID]", Short: "List the newest 50 tickets, or show one's thread", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			run.warnOfProbe()
			if len(args) == 1 {
				ticket, err := run.app.Ticket(command.Context(), args[0])
				if err != nil {
					return err
				}
				return run.result(ticket, true, func() { run.printThread(ticket) })
			}
			page, err := run.app.Tickets(command.Context(), status, cursor)
			if err != nil {
				return err
			}
			return run.result(page, true, func() { run.printTickets(page) })
		},
	}
	command.Flags().StringVar(&status, "status", "all", "only tickets with this `STATUS`: "+strings.Join(app.TicketStatuses, ", "))
	command.Flags().StringVar(&cursor, "cursor", "", "go on from the `CURSOR` that an earlier page gave")
	return command
}

func (run *invocation) warnOfProbe() {
	if warning := run.app.ProbeWarning(); warning != "" {
		run.remark("%s", warning)
	}
}

func (run *invocation) printTickets(page probe.TicketPage) {
	if len(page.Tickets) == 0 {
		run.remark("No ticket matches. `mcpdesk crud` makes one.")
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
	run.table(rows)
	if page.NextCursor != "" {
		run.remark("For older tickets, add --cursor %s", page.NextCursor)
	}
}

func (run *invocation) printThread(ticket probe.Ticket) {
	run.line("%s (%s): %s", ticket.ID, ticket.Status, ticket.Subject)
	for _, message := range ticket.Thread() {
		run.line("\n%s, %s\n  %s", message.Author, message.At.Local().Format(time.DateTime), strings.ReplaceAll(message.Body, "\n", "\n  "))
	}
}
