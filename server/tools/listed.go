package tools

import (
	_ "embed" // for the schemas
	"encoding/json"
	"sync"
)

// listedSchemas is what tools/list says of each tool's types. Deriving them would be a quarter of an
// editor's wait for its tools, so `make reference` does it, and a test fails when the file is behind.
//
//go:embed listed.json
var listedSchemas []byte

type toolSchemas struct {
	Input  json.RawMessage `json:"input"`
	Output json.RawMessage `json:"output"`
}

var schemasByTool = sync.OnceValue(func() (all map[string]toolSchemas) {
	if err := json.Unmarshal(listedSchemas, &all); err != nil {
		panic(err) // every test reads them
	}
	return all
})
