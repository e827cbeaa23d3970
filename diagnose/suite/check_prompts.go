package suite

import "context"

func (c *column) checkPrompts(ctx context.Context) error {
	return c.expect(ctx, exchange{
		method: "prompts/get",
		params: `{"name": "code-review", "arguments": {"code": "x", "language": "go"}}`,
		want:   `{"messages": [{"content": {"text": "Review this go code for faults first, and then for clarity:\n\nx"}}]}`,
	}, exchange{
		method: "prompts/get",
		params: `{"name": "commit-message", "arguments": {"changes": "y"}}`,
		want:   `{"messages": [{"role": "assistant"}, {"role": "user", "content": {"text": "y"}}]}`,
	})
}

func (c *column) checkPromptCompletion(ctx context.Context) error {
	return c.expect(ctx, exchange{
		method: "completion/complete",
		params: `{"ref": {"type": "ref/prompt", "name": "code-review"}, "argument": {"name": "language", "value": "java"}}`,
		want:   `{"completion": {"values": ["java", "javascript"], "total": 2}}`,
	}, exchange{
		method: "completion/complete",
		params: `{"ref": {"type": "ref/prompt", "name": "commit-message"}, "argument": {"name": "style", "value": "c"}}`,
		want:   `{"completion": {"values": ["conventional"], "total": 1}}`,
	})
}
