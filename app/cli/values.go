package cli

import (
	"context"
	"strings"

	"mcpdesk/app/servers"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
)

func (t *terminal) givenValues(assignments []string) (map[string]string, error) {
	if err := t.readDashValues(assignments, "="); err != nil {
		return nil, err
	}
	given := ideconfig.Entry{Server: ideconfig.Server{Command: "any"}}
	err := servers.Spec{Env: assignments}.AddTo(&given)
	return given.Env, err
}

// askForBlanks adds to the Values. An empty answer leaves a blank as it is.
func (t *terminal) askForBlanks(ctx context.Context, service *servers.Service, wanted servers.Addition) error {
	blanks, err := service.Blanks(wanted)
	if err != nil || !t.canAsk() {
		return err
	}
	for _, blank := range blanks {
		if wanted.Values[blank.Name], err = t.askFor(ctx, blank.Name+", "+blank.Describe(), blank.Secret); err != nil {
			return err
		}
	}
	return nil
}

// askFor is for when canAsk holds. A secret is not echoed.
func (t *terminal) askFor(ctx context.Context, what string, isSecret bool) (string, error) {
	if isSecret {
		answer, err := t.person().askSecret(what)
		return strings.TrimSpace(answer), err
	}
	answer, isAnswered := t.askLine(ctx, what+":")
	if !isAnswered {
		return "", usage.ErrDeclined
	}
	return answer, nil
}
