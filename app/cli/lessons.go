package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/lessons"
)

func (c *doctorCommands) lessonsCommand() *cobra.Command {
	var asServer bool
	command := &cobra.Command{
		Use: "lessons [ID]", Short: "See a classic failure diagnosed, on a throwaway entry", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return c.listLessons()
			}
			if asServer {
				return lessons.Play(command.Context(), args[0], os.Stdin, c.out)
			}
			shown, err := c.lessons.Show(command.Context(), args[0])
			if err != nil {
				return err
			}
			return c.result(shown, true, func() {
				c.line("%s\n%s\n\n%s\n", shown.Title, shown.Story, shown.Entry)
				for _, check := range shown.Findings {
					c.line("%s", strings.TrimSuffix(check.Text(), "\n"))
				}
			})
		},
	}
	command.Flags().BoolVar(&asServer, lessons.ServerFlag, false, "be the lesson's broken server")
	_ = command.Flags().MarkHidden(lessons.ServerFlag) // it has just been made
	return command
}

func (c *doctorCommands) listLessons() error {
	all := struct {
		Lessons []lessons.Lesson `json:"lessons"`
	}{lessons.All}
	return c.result(all, true, func() {
		rows := [][]string{{"ID", "LESSON"}}
		for _, lesson := range all.Lessons {
			rows = append(rows, []string{lesson.ID, lesson.Title})
		}
		c.table(rows)
		c.remark("See one with `mcpdesk lessons ID`.")
	})
}
