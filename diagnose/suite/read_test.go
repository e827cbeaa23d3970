package suite

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"mcpdesk/runtime/client"
)

func read(text string) (*Suite, error) {
	return Read(Reading{Path: "s.yaml", Text: text, LookUp: func(string) (string, bool) { return "", false }})
}

func TestEachMistakeHasItsLine(t *testing.T) {
	const start = "steps:\n  - tool: a\n"
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for text, want := range map[string]string{
		"":                             "line 1: the suite has no steps",
		"name: a\nsteps: []":           "line 2: the suite has no steps",
		start + "stepz: 1":             `line 3: unknown key "stepz"`,
		start + "    expcet: []":       `line 3: unknown key "expcet"`,
		start + "server:\n  comand: x": `line 4: unknown key "comand"`,
		start + "server:\n  args: [x]": "line 3: a server is",
		start + "    tool: b":          "line 3",
		start + "    resource: b":      "line 2: a step needs exactly one",
		start + "  -\n":                "a step needs exactly one",
		start + "    timeout: 5":       "line 3",
		start + "    arguments: [1]":   "line 3: sequence was used",
		start + "    ping: often":      "line 3: this must be true or false",
		start + "\tb: 1":               "line 3",
		start + "---\n" + start:        "line 4: a second document",

		start + "    says: “done”":               "line 3: this line has a curly quote (U+201C)",
		start + "\u00a0\u00a0  says: done":       "line 3: this line has a no-break space (U+00A0)",
		start + "    says:\u00a0done":            "line 3: this line has a no-break space (U+00A0)",
		start + "  -\u00a0tool: b":               "line 3: this line has a no-break space (U+00A0)",
		start + "  - tool: b\u200b":              "line 3: this line has a zero-width space (U+200B)",
		"\xff\xfes\x00t\x00e\x00p\x00s\x00:\x00": "line 1: the file is saved as UTF-16",

		start + "    expect:\n      - path: text\n        equal: 1":   `line 5: unknown key "equal"`,
		start + "    expect:\n      - path: text":                     "line 4: an expectation needs",
		start + "    expect:\n      - {path: rows, exists: true}":     "line 4: a path starts with",
		start + "    expect:\n      - matches: '('":                   "line 4: error parsing regexp",
		start + "    expect:\n      - contains:":                      "line 4: contains needs a value",
		start + "    capture:\n      a: json[":                        "line 4",
		start + "    says: ${b}\n  - {tool: c, capture: {b: text}}":   "line 3: ${b} is not set",
		start + "    arguments: {a: " + strings.Repeat("[", 9999):     "line 3: nested deeper",
		start + "    arguments:\n      " + strings.Repeat("? ", 9999): "line 4: nested deeper",
		"steps:\n- {name: a, ping: true}\n- {name: a, ping: true}":    "line 3: an earlier step",
		bomb:                                "more than the limit",
		strings.Repeat("#", MaxFileBytes+1): "larger than",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestTypographyInsideATextIsKept(t *testing.T) {
	for _, text := range []string{`"“done”"`, "it’s done", "5\u00a0€", "|\n      “done”\u00a0"} {
		if _, err := read("steps:\n  - tool: a\n    says: " + text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestExpectations(t *testing.T) {
	result := client.ReadResult([]byte(`{"content": [{"type": "text", "text": "a.c"}], "structuredContent":
		{"id": 9007199254740993, "n": 1.0, "none": null, "a.b": "x", "rows": [{"id": 1, "tags": ["p", "q"]}, {"id": 2}]}}`))
	for written, want := range map[string]bool{
		`{equals: a.c}`: true, `{equals: a}`: false, `{contains: .c}`: true, `{contains: C}`: false, `{matches: '^a\.c$'}`: true, `{matches: ^c}`: false,
		`{path: json.id, equals: 9007199254740993}`: true, `{path: json.id, equals: 9007199254740992}`: false,
		`{path: json.n, equals: 1}`: true, `{path: json.n, equals: "1"}`: false,
		`{path: json.none, equals: null}`: true, `{path: json.gone, equals: null}`: false,
		`{path: json.gone, exists: false}`: true, `{path: json.gone, exists: true}`: false,
		`{path: 'json["a.b"]', equals: x}`: true, `{path: "json.rows[-1].id", equals: 2}`: true, `{path: "json.rows[2]", exists: true}`: false,
		`{path: json.rows, contains: {tags: [q]}}`: true, `{path: json.rows, contains: {id: 2, tags: [q]}}`: false,
		`{path: "json.rows[1]", equals: {id: 2}}`: true, `{path: "json.rows[0]", equals: {id: 1}}`: false,
		`{path: "content[0].type", equals: text}`: true,
	} {
		s, err := read("steps: [{ping: true, expect: [" + written + "]}]")
		check(t, err)
		var outcome Step
		if s.newRunner(Server{}, nil).judge(s.steps[0], result, &outcome); (outcome.Status == passed) != want {
			t.Errorf("%s: %+v", written, outcome)
		}
	}
}

func TestAnEditedIssueStillReads(t *testing.T) {
	const body = "### Template Version\n\n2\n\n### Target Runner\n\n_No response_\n\n### Branch / Tag / Commit\n\nfix/a_b\n\n### MCP Server Mode\n\ndirect\n\n" +
		"### Setup Tools Checklist\n\n- [ ] check\n\n### Test Tools Checklist\n\n- [x] run_query_now\n- [ ] other\n- [x] ping\n\n### Log Tools Checklist\n\n_No response_"
	want := Request{TemplateVersion: "2", Ref: "fix/a_b", Mode: "direct", Category: "test", Names: []string{"run_query_now", "ping"}}
	for _, edit := range [][2]string{
		{"", ""},
		{"\n", "\r\n"},
		{"\n\n", "\n"},
		{"[x]", "[X]"},
		{"- [", "* ["},
		{"direct", " Direct (the usual) "},
		{"Tools Checklist", "tools checklist "},
		{"### Template", "\ufeffPlease run this.\n\n### Template"},
		{"ping\n", "ping\nThanks!\n\n### Notes\n\n- [x] read the guide\n"},
		{"- [ ] check", "```\n- [x] check\n### MCP Server Mode\n```\n\n> - [x] check\n\n<!--\n- [x] check\n-->"},
	} {
		if got, err := ReadRequest(strings.ReplaceAll(body, edit[0], edit[1])); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", edit, got, err)
		}
	}
	for edit, want := range map[[2]string]string{
		{"[x]", "[ ]"}: "nothing is ticked", {"[ ] check", "[x] check"}: "only one category", {"direct", "runner"}: "needs a runner's label", {"direct", "fast"}: "direct or runner",
		{"fix/a_b", "$(id)"}: "not the name of a branch", {"fix/a_b", "refs/pull/1/head"}: "not the name of a branch", {"### Target", "### MCP Server Mode\n\n### Target"}: "twice",
	} {
		if _, err := ReadRequest(strings.ReplaceAll(body, edit[0], edit[1])); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", edit, err, want)
		}
	}
}
