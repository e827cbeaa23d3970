package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app"
)

func (run *invocation) lessonsCommand() *cobra.Command {
	var asServer bool
	command := &cobra.Command{
		Use: "lessons [ID]", Short: "See a classic failure diagnosed, on a throwaway entry", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return run.listLessons()
			}
			if asServer {
				return app.PlayLesson(command.Context(), args[0], os.Stdin, run.out)
			}
			shown, err := run.app.ShowLesson(command.Context(), args[0])
			if err != nil {
				return err
			}
			return run.result(shown, true, func() {
				run.line("%s\n%s\n\n%s\n", shown.Title, shown.Story, shown.Entry)
				for _, check := range shown.Findings {
					run.line("%s", strings.TrimSuffix(check.Text(), "\n"))
				}
			})
		},
	}
	command.Flags().BoolVar(&asServer, app.LessonServerFlag, false, "be the lesson's broken server")
	_ = command.Flags().MarkHidden(app.LessonServerFlag) // it has just been made
	return command
}

func (run *invocation) listLessons() error {
	all := struct {
		Lessons []app.Lesson `json:"lessons"`
	}{app.Lessons()}
	return run.result(all, true, func() {
		rows := [][]string{{"ID", "LESSON"}}
		for _, lesson := range all.Lessons {
			rows = append(rows, []string{lesson.ID, lesson.Title})
		}
		run.table(rows)
		run.remark("See one with `mcpdesk lessons ID`.")
	})
}
