package client

import (
	"bytes"
	"errors"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Schema is a tool's input or output schema, ready to check values.
type Schema struct{ compiled *jsonschema.Schema }

// CompileSchema reads a JSON Schema. Its error is one line.
func CompileSchema(text string) (*Schema, error) {
	const at = "mcp://tool/schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a server's $ref must not read our files
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = compiler.AddResource(at, document)
	}
	var compiled *jsonschema.Schema
	if err == nil {
		compiled, err = compiler.Compile(at)
	}
	if err != nil {
		return nil, errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	return &Schema{compiled}, nil
}

// Breach says how a value breaks the schema, or is empty.
func (s *Schema) Breach(data []byte) string {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err == nil {
		err = s.compiled.Validate(value)
	}
	if err == nil {
		return ""
	}
	reasons := err.Error()
	reasons = reasons[strings.IndexByte(reasons, '\n')+1:] // the first line only names the schema
	return strings.TrimPrefix(strings.Join(strings.Fields(reasons), " "), "- ")
}
