package suite

import (
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"mcpdesk/runtime/client"
)

func FuzzSuites(f *testing.F) {
	for _, path := range []string{"crud.yaml", "../../examples/everything.yaml"} {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Add("server: {command: a, env: {B: '${C:-d}'}}\nsteps:\n- &s {tool: a, arguments: {b: [1, ~, !!str 2]}, capture: {c: 'json[\"a\"][-1]?'}}\n- <<: *s\n  says: |\n    ${c}\n")
	f.Fuzz(func(t *testing.T, text string) {
		suite, err := read(text)
		if mistake, hasLine := errors.AsType[*Mistake](err); err == nil && len(suite.steps) == 0 || hasLine && (mistake.Line < 1 || mistake.Reason == "") {
			t.Fatalf("%q gives %v", text, err)
		} else if err != nil {
			return
		}
		if longer, _, err := WithStep("s.yaml", text, Call{Tool: client.Tool{Name: "added"}, Arguments: []byte("{}"), Hide: strings.Clone}); err == nil {
			if again, err := read(longer); err != nil || len(again.steps) != len(suite.steps)+1 {
				t.Fatalf("a step added to %q gives %q (%v)", text, longer, err)
			}
		}
	})
}

func FuzzIssueForms(f *testing.F) {
	f.Add("### Template Version\n\n2\n\n### Branch / Tag / Commit\n\nmain\n\n### MCP Server Mode\n\ndirect\n\n### Test Tools Checklist\n\n- [x] ping\n  - [X] `a`\n```\n- [x] b\n```\n> - [x] c\n")
	f.Add("### Target Runner\nlab 1\n### MCP Server Mode\nrunner\n### Log Tools Checklist\n* [x] a: b\n<!-- - [x] c -->")
	f.Fuzz(func(t *testing.T, body string) {
		request, err := ReadRequest(body)
		if err != nil {
			return
		}
		if len(request.Names) == 0 || strings.ContainsAny(request.Ref, " \t\r\n$`;'\"") || strings.HasPrefix(request.Ref, "-") || strings.Contains(strings.Join(request.Names, ""), "\n") {
			t.Fatalf("%q gives %+v", body, request)
		}
		if utf8.ValidString(body) && !strings.Contains(body, "\r") {
			if again, err := ReadRequest(strings.ReplaceAll(body, "\n", "\r\n")); err != nil || !reflect.DeepEqual(again, request) {
				t.Fatalf("%q gives %+v, and with CRLF %+v (%v)", body, request, again, err)
			}
		}
	})
}
