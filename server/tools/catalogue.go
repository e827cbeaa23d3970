package tools

import (
	"context"
	"reflect"
	"strings"

	"mcpdesk/server/desk"
)

// schemaItem is a line of the catalogue.
type schemaItem struct {
	Name        string `json:"name"`
	Kind        string `json:"kind" jsonschema:"data for a shape in results, query for run_query, or tool"`
	Description string `json:"description"`
}

// schemaDetail describes one schema. Which parts it has depends on its kind.
type schemaDetail struct {
	schemaItem
	Fields       []string `json:"fields,omitempty"`
	Filters      []string `json:"filters,omitempty"`
	Schema       object   `json:"schema,omitempty" jsonschema:"JSON Schema of the data, or of a query's row"`
	FilterSchema object   `json:"filterSchema,omitempty" jsonschema:"JSON Schema of a query's filter"`
	InputSchema  object   `json:"inputSchema,omitempty" jsonschema:"JSON Schema of a tool's arguments"`
	OutputSchema object   `json:"outputSchema,omitempty" jsonschema:"JSON Schema of a tool's result"`
}

// catalogued is a schemaItem with the types that its detail is derived from, when asked for.
type catalogued struct {
	schemaItem
	data, filter, input, output reflect.Type
}

func (s *Service) catalogue() []catalogued {
	all := []catalogued{
		{schemaItem: schemaItem{"server", "data", "The server's identity, as describe_server reports it."}, data: reflect.TypeFor[serverInfo]()},
		{schemaItem: schemaItem{"ticket", "data", "A ticket with its thread."}, data: reflect.TypeFor[desk.Ticket]()},
		{schemaItem: schemaItem{"customer", "data", "A person who may own tickets."}, data: reflect.TypeFor[desk.Customer]()},
	}
	for _, q := range s.queries {
		description := q.description
		if q.adminOnly {
			description += " Admins only."
		}
		all = append(all, catalogued{schemaItem: schemaItem{q.name, "query", description}, data: q.row, filter: q.filter})
	}
	for _, t := range s.tools {
		all = append(all, catalogued{schemaItem: schemaItem{t.name, "tool", t.purpose}, input: t.input, output: t.output})
	}
	return all
}

func (s *Service) schemaNamed(name string) (*schemaDetail, error) {
	item, err := desk.LookUp("schema", name, s.catalogue(), func(c catalogued) string { return c.Name })
	if err != nil {
		return nil, err
	}
	detail := &schemaDetail{schemaItem: item.schemaItem}
	if item.data != nil {
		schema := dataSchema(item.data)
		if item.filter != nil {
			schema.Required = nil // a row holds only the fields asked for
			detail.Filters, detail.FilterSchema = fieldNames(item.filter), mustJSON(inputSchema(item.filter))
		}
		detail.Fields, detail.Schema = fieldNames(item.data), mustJSON(schema)
	}
	if item.input != nil {
		detail.InputSchema, detail.OutputSchema = mustJSON(inputSchema(item.input)), mustJSON(outputSchema(item.output))
	}
	return detail, nil
}

type getSchemaArgs struct {
	Name string `json:"name,omitempty" jsonschema:"a schema or a tool; leave it out to list them all"`
}

type getSchemaResult struct {
	outcome
	Schemas []schemaItem `json:"schemas,omitempty" jsonschema:"the catalogue, when no name was given"`
	*schemaDetail
}

func (s *Service) getSchema(_ context.Context, args getSchemaArgs) (getSchemaResult, error) {
	if strings.TrimSpace(args.Name) == "" {
		result := getSchemaResult{outcome: succeeded("Call get_schema with one of these names. Those of kind query can be read with run_query.")}
		for _, item := range s.catalogue() {
			result.Schemas = append(result.Schemas, item.schemaItem)
		}
		return result, nil
	}
	detail, err := s.schemaNamed(args.Name)
	if err != nil {
		return getSchemaResult{}, err
	}
	next := map[string]string{
		"data":  "Results hold data of this shape. Read it with run_query or describe_server.",
		"query": "Call run_query with schema " + detail.Name + " and any of these filters.",
		"tool":  "Call " + detail.Name + " with arguments that fit inputSchema.",
	}[detail.Kind]
	return getSchemaResult{outcome: succeeded(next), schemaDetail: detail}, nil
}
