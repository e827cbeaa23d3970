package diagnose

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/client"
)

var draft07 = sync.OnceValue(func() *jsonschema.Schema {
	return jsonschema.NewCompiler().MustCompile("http://json-schema.org/draft-07/schema") // the library holds it
})

const (
	correctSchema   = "Correct that schema in the server."
	lacksObjectType = `must have "type": "object"`
)

func inputFault(editor *editors.Editor, tools []client.Tool) *Check {
	for _, tool := range tools {
		fault := schemaFault(tool.InputSchema, editor.Limits)
		switch {
		case fault == "":
		case fault == lacksObjectType && editor.Limits.UntypedInput:
			detail := fmt.Sprintf("The inputSchema of the tool %.80q %s. %s takes it, but other editors refuse it.", tool.Name, fault, editor.Name)
			return new(Warned(causeBadSchema, detail, correctSchema))
		default:
			detail := fmt.Sprintf("%s would refuse the tool %.80q: its inputSchema %.200s.", editor.Name, tool.Name, fault)
			return new(Failed(causeBadSchema, detail, correctSchema))
		}
	}
	return nil
}

// alternativesFault is a failure only if the editor is left with no tool.
func alternativesFault(editor *editors.Editor, tools []client.Tool) *Check {
	var dropped []string
	for _, tool := range tools {
		var top struct{ OneOf, AnyOf, AllOf json.RawMessage }
		_ = json.Unmarshal([]byte(tool.InputSchema), &top) // inputFault reports one that is no object
		if top.OneOf != nil || top.AnyOf != nil || top.AllOf != nil {
			dropped = append(dropped, tool.Name)
		}
	}
	if !editor.Limits.NoAlternatives || len(dropped) == 0 {
		return nil
	}
	detail := fmt.Sprintf("%s leaves out a tool whose inputSchema has oneOf, anyOf or allOf at its top: %s.", editor.Name, Listed(dropped))
	if len(dropped) < len(tools) {
		return new(Warned(causeBadSchema, detail, correctSchema))
	}
	return new(Failed(causeBadSchema, detail, correctSchema))
}

func outputFault(editor *editors.Editor, tools []client.Tool) *Check {
	for _, tool := range tools {
		var top struct{ Type string }
		_ = json.Unmarshal([]byte(tool.OutputSchema), &top) // a type of another shape is not "object" either
		if !tool.HasOutputSchema() || top.Type == "object" {
			continue
		}
		detail := fmt.Sprintf(`The outputSchema of the tool %.80q lacks "type": "object", which the protocol demands before 2026-07-28. `, tool.Name)
		if editor.Limits.AnyOutputSchema {
			return new(Warned(causeBadSchema, detail+editor.Name+" takes it, but other editors refuse the whole list.", correctSchema))
		}
		return new(Failed(causeBadSchema, detail+"A client on the official SDK refuses the whole list of tools.", correctSchema))
	}
	return nil
}

func schemaFault(text string, limits editors.Limits) string {
	var top struct {
		Type       string
		Properties map[string]json.RawMessage
		Required   []string
	}
	err := json.Unmarshal([]byte(text), &top)
	if top.Type != "object" {
		return lacksObjectType
	}
	if err != nil {
		return `must have an object as "properties", and a list of names as "required"`
	}
	if !limits.Draft07 {
		return ""
	}
	schema, _ := jsonschema.UnmarshalJSON(strings.NewReader(text)) // it has just been read
	if fault := untypedArray(schema, "", 0); fault != "" {
		return fault
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](draft07().Validate(schema))
	if !ok {
		return ""
	}
	for len(invalid.Causes) > 0 {
		invalid = invalid.Causes[0]
	}
	return "is not valid in draft-07, at /" + strings.Join(invalid.InstanceLocation, "/")
}

// untypedArray finds an array that does not say what it holds. A schema has no fixed shape, so this walks plain JSON.
func untypedArray(node any, at string, depth int) string {
	const deepest = 100
	if depth > deepest {
		return fmt.Sprintf("is nested deeper than %d", deepest)
	}
	children := map[string]any{}
	switch node := node.(type) {
	case map[string]any:
		children = node
		if node["type"] == "array" && node["items"] == nil && node["prefixItems"] == nil {
			return `has an array without "items", at ` + at
		}
	case []any:
		for i, item := range node {
			children[fmt.Sprint(i)] = item
		}
	}
	for _, name := range slices.Sorted(maps.Keys(children)) {
		isData := slices.Contains([]string{"default", "const", "enum", "examples"}, name) && !strings.HasSuffix(at, "/properties")
		if fault := untypedArray(children[name], at+"/"+name, depth+1); fault != "" && !isData {
			return fault
		}
	}
	return ""
}
