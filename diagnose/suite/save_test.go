package suite

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
)

func textResult(text string) client.Result {
	return client.ReadResult(json.RawMessage(`{"content":[{"type":"text","text":` + encode(text) + `}]}`))
}

// savedTest saves a call that gave this result, and returns its text and a judge of other results.
func savedTest(t rapid.TB, seen client.Result, dropped ...string) (text string, passes func(client.Result) bool) {
	call := Call{Tool: client.Tool{Name: "t"}, ServerName: "s", Result: seen, Dropped: dropped, Hide: redact.Secrets{"opensesame"}.Hide}
	text, _, err := WithStep("suite.yaml", "", call)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := Read(Reading{Path: "suite.yaml", Text: text, LookUp: os.LookupEnv})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return text, func(result client.Result) bool {
		var outcome Step
		saved.newRunner(Server{}, nil).judge(saved.steps[0].expanded((&scope{}).resolve), result, &outcome)
		return outcome.Status == passed
	}
}

func TestASavedTestComparesAllButWhatIsDropped(t *testing.T) {
	long := strings.Repeat("x", 5000)
	for _, c := range []struct{ seen, drop, stillPasses, fails string }{
		{`{"id":1,"note":"tea"}`, "", `{"note":"tea","id":1}`, `{"id":1,"note":"tea","more":2}`},
		{`{"id":1,"note":"tea"}`, "json.id", `{"id":2,"note":"tea"}`, `{"id":1,"note":"coffee"}`},
		{`{"id":1,"note":"tea"}`, "json.id", `{"id":"x","note":"tea"}`, `{"note":"tea"}`},
		{`{"rows":[{"at":1,"a.b":2}]}`, "json.rows[0].at", `{"rows":[{"at":9,"a.b":2}]}`, `{"rows":[{"at":1,"a.b":2},{}]}`},
		{`{"rows":[1,2],"ok":true}`, "json.rows", `{"rows":[],"ok":true}`, `{"rows":[1,2],"ok":false}`},
		{`{"token":"abc123","user":"${USER}"}`, "", `{"token":"other","user":"${USER}"}`, `{"token":"abc123","user":"x"}`},
		{"Made note 17 (v1.2).", "numbers", "Made note 204 (v3).", "Lost note 17 (v1.2)."},
		{"Hello\nat noon\nBye", "line 2", "Hello\nat night\nBye", "Hello\nat noon\nBye now"},
		{"The key is opensesame\nDone", "", "The key is another\nDone", "The key is opensesame\nFailed"},
		{"anything", "text", "else", ""},
		{"", "", "", "something"},
		{"y" + long, "", "y" + long, "z" + long},
	} {
		var dropped []string
		if c.drop != "" {
			dropped = []string{c.drop}
		}
		text, passes := savedTest(t, textResult(c.seen), dropped...)
		if !passes(textResult(c.seen)) || !passes(textResult(c.stillPasses)) || passes(textResult(c.fails)) {
			t.Errorf("%.60q without %q was saved as\n%.500s", c.seen, c.drop, text)
		}
		if strings.Contains(text, "opensesame") || strings.Contains(text, "abc123") {
			t.Errorf("a secret was saved in\n%s", text)
		}
	}
}

func TestAnyTextThatWasSeenPassesItsOwnTest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"\n", "\r\n", "12", "${A}", "$${A}", "é", "\u2028", "\x7f", "\u0085", `"`, `\`, "{", "(", "#", ": ", "tea"})
		seen := textResult("a" + strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
		fields := Call{Result: seen, Hide: redact.Text}.Fields()
		var dropped []string
		for _, field := range fields {
			if rapid.Bool().Draw(t, field.Path) {
				dropped = append(dropped, field.Path)
			}
		}
		if text, passes := savedTest(t, seen, dropped...); !passes(seen) {
			t.Fatalf("it fails:\n%s", text)
		}
	})
}

func TestDroppingAFieldThatIsNotThereNamesThoseThatAre(t *testing.T) {
	call := Call{Tool: client.Tool{Name: "t"}, Result: textResult(`{"id":1}`), Dropped: []string{"id"}, Hide: redact.Text}
	if _, _, err := WithStep("suite.yaml", "", call); err == nil || !strings.HasSuffix(err.Error(), "it has json.id") {
		t.Errorf("got %v", err)
	}
}
