package form

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

const schema = `{"required": ["name"], "properties": {
	"name": {"type": "string"}, "days": {"type": "number"}, "tags": {"type": "array", "items": {"type": "string"}},
	"rate": {"type": "object", "properties": {"on": {"type": "boolean"}, "limit": {"type": "integer"}}},
	"gates": {"type": "object", "additionalProperties": {"type": "boolean"}}}}`

func TestWhatIsTypedBecomesArguments(t *testing.T) {
	for want, typed := range map[string]map[string]string{
		`{}`:                                  {"name": "", "rate.limit": " ", "tags": ""},
		`{"name":"","tags":[]}`:               {"name": `""`, "tags": `""`},
		`{"name":" 7 \"<x>","days":0.5}`:      {"name": ` 7 "<x>`, "days": " .5"},
		`{"rate":{"on":false,"limit":3}}`:     {"Rate.On": "OFF", "rate.limit": "3"},
		`{"tags":["a b","c"]}`:                {"tags": " a b, c,"},
		`{"gates":{"run_query":false}}`:       {"gates.run_query": "no"},
		`{"gates":{"a":true},"tags":["x,y"]}`: {"gates": `{"a": true}`, "tags": `["x,y"]`},
	} {
		arguments, err := Of(schema).Arguments(typed)
		var got, wanted any
		if err != nil || json.Unmarshal(arguments, &got) != nil || json.Unmarshal([]byte(want), &wanted) != nil || !reflect.DeepEqual(got, wanted) {
			t.Errorf("%v gives %s, %v; want %s", typed, arguments, err, want)
		}
	}
}

func TestAMistakeNamesItsField(t *testing.T) {
	for want, typed := range map[string][2]string{
		"rate.limit must be a whole number": {"rate.limit", "1.5"}, "days must be a number": {"days", "NaN"}, "rate.on must be true or false": {"rate.on", "maybe"},
		"gates is not valid JSON": {"gates", "{"}, "choose from name, days, tags, rate.on, rate.limit, gates": {"colour", "red"},
	} {
		if _, err := Of(schema).Arguments(map[string]string{typed[0]: typed[1]}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v, want %s", typed, err, want)
		}
	}
}

func TestTheWaysInWhichSDKsWriteAType(t *testing.T) {
	fields := Of(`{"properties": {"a": {"type": ["null", "integer"]}, "b": {"anyOf": [{"type": "string"}, {"type": "null"}]}, "c": {"$ref": "#/$defs/Node"},
		"d": {}, "e": {"type": "array", "items": {"type": "number"}}, "f": {"type": "integer", "enum": [1, 2]}},
		"$defs": {"Node": {"properties": {"on": {"type": "boolean"}, "next": {"$ref": "#/$defs/Node"}}}}}`)
	got, err := fields.Arguments(map[string]string{"a": "1", "b": "2", "c.next.on": "yes", "d": "any text", "e": "1, 2.5", "f": "2"})
	var value any
	if err == nil {
		err = json.Unmarshal(got, &value)
	}
	const want = `{"a":1,"b":"2","c":{"next":{"on":true}},"d":"any text","e":[1,2.5],"f":2}`
	if sorted, _ := json.Marshal(value); err != nil || string(sorted) != want || fields[len(fields)-1].Choices != nil {
		t.Errorf("got %s, %v", sorted, err)
	}
}
