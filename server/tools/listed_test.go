package tools

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write listed.json, instead of checking it")

func TestReferenceSchemasFollowFromTheTypes(t *testing.T) {
	var lines []string
	for _, tool := range toolTable(handlers{}) {
		schemas := toolSchemas{Input: mustJSON(inputSchema(tool.input)), Output: mustJSON(outputSchema(tool.output))}
		lines = append(lines, fmt.Sprintf("%q:%s", tool.name, mustJSON(schemas)))
	}
	derived := "{\n" + strings.Join(lines, ",\n") + "\n}\n"
	if *update {
		if err := os.WriteFile("listed.json", []byte(derived), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if derived != string(listedSchemas) {
		t.Error("listed.json is behind the tools' types: run `make reference`")
	}
}
