package suite

import (
	"context"
)

// capability is a row of the walkthrough.
type capability struct {
	name  string
	check func(*column, context.Context) error
}

var capabilities = []capability{
	{"ping", (*column).checkPing},
	{"tool annotations", (*column).checkAnnotations},
	{"structured output", (*column).checkStructuredOutput},
	{"arguments and errors", (*column).checkDice},
	{"progress", (*column).checkProgress},
	{"cancellation", (*column).checkCancellation},
	{"elicitation", (*column).checkElicitation},
	{"log levels", (*column).checkLogLevels},
	{"log level per session", (*column).checkSessionLevels},
	{"list changes", (*column).checkListChanges},
	{"resources", (*column).checkResources},
	{"resource templates", (*column).checkTemplates},
	{"template completion", (*column).checkTemplateCompletion},
	{"subscriptions", (*column).checkSubscription},
	{"prompts", (*column).checkPrompts},
	{"prompt completion", (*column).checkPromptCompletion},
	{"Last-Event-ID replay", (*column).checkReplay},
	{"session teardown", (*column).checkTeardown},
}

const noSessions = inapplicable("The 2026 revision has no sessions.")

func (c *column) checkPing(ctx context.Context) error {
	if c.modern {
		return inapplicable("The 2026 revision has no ping.")
	}
	return c.expect(ctx, exchange{method: "ping", params: `{}`, want: `{}`})
}
