package toolbook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"mcpdesk/app/toolbook/tokens"
	"mcpdesk/runtime/redact"
)

// definition is what is stored of a tool. It holds no secret.
type definition struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Rest is JSON, with everything else that is compared.
	Rest   string `json:"rest"`
	Tokens int    `json:"tokens"`
}

// listedTool is a tool as it has just been listed, with any secret still in it.
type listedTool struct {
	name, digest string
	raw          json.RawMessage
}

// readTools gives the tools by name. Where a server repeats a name, the later ones get a number.
func readTools(definitions []json.RawMessage) map[string]listedTool {
	var all []listedTool
	for _, raw := range definitions {
		tool := normalized(raw)
		name, _ := tool["name"].(string)
		all = append(all, listedTool{name: name, digest: digestOf(encode(tool)), raw: raw})
	}
	slices.SortFunc(all, func(a, b listedTool) int { return strings.Compare(a.digest, b.digest) })

	byName := map[string]listedTool{}
	uses := map[string]int{}
	for _, tool := range all {
		key := tool.name
		for byName[key].digest != "" {
			uses[tool.name]++
			key = fmt.Sprintf("%s (%d)", tool.name, uses[tool.name]+1)
		}
		byName[key] = tool
	}
	return byName
}

func (t listedTool) masked(hide func(string) string) definition {
	if hide == nil {
		hide = redact.Text
	}
	rest := normalized(t.raw)
	description, isText := rest["description"].(string)
	if isText {
		delete(rest, "description")
	}
	delete(rest, "name")
	return definition{
		Name:        t.name,
		Description: hide(description),
		Rest:        string(redact.JSON(encode(rest), hide)),
		Tokens:      TokensOf(t.raw),
	}
}

// TokensOf estimates what a model is given of a tool: its name, its description and its input schema, as compact JSON.
func TokensOf(raw json.RawMessage) int {
	tool := decodeObject(raw)
	given := struct {
		Name        any `json:"name"`
		Description any `json:"description,omitempty"`
		InputSchema any `json:"inputSchema,omitempty"`
	}{tool["name"], tool["description"], tool["inputSchema"]}
	return tokens.Estimate(string(encode(given)))
}

// decodeObject keeps large numbers exact. What is not an object gives an empty one.
func decodeObject(raw json.RawMessage) object {
	var decoded object
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&decoded) != nil || decoded == nil {
		return object{}
	}
	return decoded
}
