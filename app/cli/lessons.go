package cli

import (
	"context"
	"os"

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
			return c.showLesson(command.Context(), args[0])
		},
	}
	command.Flags().BoolVar(&asServer, lessons.ServerFlag, false, "be the lesson's broken server")
	_ = command.Flags().MarkHidden(lessons.ServerFlag) // it has just been made
	return command
}

func (c *doctorCommands) showLesson(ctx context.Context, id string) error {
	lesson, err := c.lessons.Show(ctx, id)
	if err != nil {
		return err
	}
	return c.result(lesson, true, func() {
		c.line("%s\n%s\n\n%s\n", lesson.Title, lesson.Story, lesson.Entry)
		for _, check := range lesson.Findings {
			c.block(check.Text())
		}
	})
}

type lessonsOutput struct {
	Lessons []lessons.Lesson `json:"lessons"`
}

func (c *doctorCommands) listLessons() error {
	return c.result(lessonsOutput{Lessons: lessons.All}, true, c.printLessons)
}

func (c *doctorCommands) printLessons() {
	rows := [][]string{{"ID", "LESSON"}}
	for _, lesson := range lessons.All {
		rows = append(rows, []string{lesson.ID, lesson.Title})
	}
	c.table(rows)
	c.remark("See one with `mcpdesk lessons ID`.")
}
