package suite

import (
	"context"

	"mcpdesk/runtime/client"
)

// toolbox is a server's tools, by name.
type toolbox map[string]*knownTool

type knownTool struct {
	client.Tool
	compiled *client.Schema
}

// learn lists the tools unless it knows this one, which may be new.
func (t *toolbox) learn(ctx context.Context, session *client.Session, name string) error {
	if (*t)[name] != nil {
		return nil
	}
	listings, err := session.Tools(ctx)
	if err != nil {
		return err
	}
	*t = toolbox{}
	for _, listing := range listings {
		(*t)[listing.Name] = &knownTool{Tool: listing}
	}
	return nil
}

// check holds a result against its tool's outputSchema. The remark says why that could not be done.
func (t toolbox) check(name string, result client.Result) (fault, remark string) {
	tool := t[name]
	switch {
	case tool == nil:
		return "", "The tool is not listed, so no outputSchema was checked."
	case !tool.HasOutputSchema():
		return "", ""
	case result.Structured == nil:
		return "The tool has an outputSchema, and its result no structuredContent.", ""
	}
	if tool.compiled == nil {
		compiled, err := client.CompileSchema(tool.OutputSchema)
		if err != nil {
			return "", "Its outputSchema was not checked, as it cannot be compiled: " + err.Error()
		}
		tool.compiled = compiled
	}
	if breach := tool.compiled.Breach(result.Structured); breach != "" {
		return "The result breaks the tool's outputSchema: " + breach + ".", ""
	}
	return "", ""
}

// CheckResult says how a tool's result breaks its outputSchema, or is empty.
func CheckResult(tool client.Tool, result client.Result) string {
	fault, _ := toolbox{tool.Name: {Tool: tool}}.check(tool.Name, result)
	return fault
}
