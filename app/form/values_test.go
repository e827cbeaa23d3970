package form

import (
	"fmt"
	"testing"
)

const diceSchema = `{"type":"object","properties":{
	"count":{"type":"integer","minimum":1,"maximum":10,"default":2},
	"label":{"type":"string","maxLength":20,"default":"roll"},
	"seed":{"type":"integer","minimum":-9007199254740991,"maximum":9007199254740991},
	"tags":{"type":"array","items":{"type":"string"},"minItems":1}}}`

func TestAFieldKnowsItsDefaultAndItsRange(t *testing.T) {
	var got []string
	for _, field := range Of(diceSchema) {
		got = append(got, field.Default+"|"+field.Range)
	}
	if want := "[2|from 1 to 10 roll|at most 20 characters | |at least 1 items]"; fmt.Sprint(got) != want {
		t.Errorf("got %q", got)
	}
}

func TestJSONGoesIntoTheFormOnlyIfNothingIsLost(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"count": 3, "label": "", "tags": ["a,b"]}`: `map[count:3 label:"" tags:["a,b"]]`,
		`{"count": "3"}`:  "",
		`{"label": null}`: "",
		`{"other": 1}`:    "",
		`[1]`:             "",
	} {
		values, err := Of(diceSchema).Values([]byte(arguments))
		if (err != nil) != (want == "") || err == nil && fmt.Sprint(values) != want {
			t.Errorf("%s gave %v, %v", arguments, values, err)
		}
	}
}

func TestTheSameValuesGiveTheSameArguments(t *testing.T) {
	fields := Form{Text("a", "", false), Text("b", "", false), Text("c", "", false)}
	seen := map[string]bool{}
	for range 30 {
		arguments, err := fields.Arguments(map[string]string{"a": "1", "b": "2", "c": "3"})
		if err != nil {
			t.Fatal(err)
		}
		seen[string(arguments)] = true
	}
	if len(seen) != 1 {
		t.Errorf("got %v", seen)
	}
}
