package tools

import (
	"context"
	"reflect"
	"strings"

	"mcpdesk/server/desk"
)

// catalogueHandlers describes the server's data, queries and tools, for get_schema and schema://.
type catalogueHandlers struct{ registry *registry }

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

// catalogueEntry is a schemaItem with the types that its detail is derived from, when asked for.
type catalogueEntry struct {
	schemaItem
	data, filter, input, output reflect.Type
}

func dataEntry[Data any](name, description string) catalogueEntry {
	return catalogueEntry{schemaItem: schemaItem{name, "data", description}, data: reflect.TypeFor[Data]()}
}

func (h catalogueHandlers) catalogue() []catalogueEntry {
	all := []catalogueEntry{
		dataEntry[serverInfo]("server", "The server's identity, as describe_server reports it."),
		dataEntry[desk.Ticket]("ticket", "A ticket with its thread."),
		dataEntry[desk.Customer]("customer", "A person who may own tickets."),
	}
	for _, q := range h.registry.queries {
		description := q.description
		if q.adminOnly {
			description += " Admins only."
		}
		all = append(all, catalogueEntry{schemaItem: schemaItem{q.name, "query", description}, data: q.row, filter: q.filter})
	}
	for _, t := range h.registry.tools {
		all = append(all, catalogueEntry{schemaItem: schemaItem{t.name, "tool", t.purpose}, input: t.input, output: t.output})
	}
	return all
}

func (h catalogueHandlers) schemaNamed(name string) (*schemaDetail, error) {
	item, err := desk.LookUp("schema", name, h.catalogue(), func(c catalogueEntry) string { return c.Name })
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

func (h catalogueHandlers) getSchema(_ context.Context, args getSchemaArgs) (getSchemaResult, error) {
	if strings.TrimSpace(args.Name) == "" {
		result := getSchemaResult{outcome: succeeded("Call get_schema with one of these names. Those of kind query can be read with run_query.")}
		for _, item := range h.catalogue() {
			result.Schemas = append(result.Schemas, item.schemaItem)
		}
		return result, nil
	}
	detail, err := h.schemaNamed(args.Name)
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

func (h catalogueHandlers) readSchema(_ context.Context, name string) (any, error) {
	detail, err := h.schemaNamed(name)
	if err != nil {
		return nil, notFound{err}
	}
	return detail, nil
}

func (h catalogueHandlers) completeSchema(_ context.Context, typed string) ([]string, error) {
	prefix := strings.ToLower(strings.TrimSpace(typed))
	var names []string
	for _, item := range h.catalogue() {
		if strings.HasPrefix(item.Name, prefix) {
			names = append(names, item.Name)
		}
	}
	return names, nil
}
