package ideconfig

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// withArgs changes the arguments of an entry in a file of either format, and returns their new text.
func withArgs(t fataler, isTOML bool, array string, args []string) string {
	before, after := `{"args": `, "}"
	if isTOML {
		before, after = "args = ", "\n"
	}
	parsed, err := parse([]byte(before+array+after), formatOf(isTOML))
	check(t, err)
	edited, err := parsed.set(args, "args")
	check(t, err)
	var got []string
	check(t, edited.Get("args").Decode(&got))
	if !slices.Equal(got, args) {
		t.Fatalf("%q reads as %q, want %q", edited.Bytes(), got, args)
	}
	return strings.TrimSuffix(strings.TrimPrefix(string(edited.Bytes()), before), after)
}

func TestChangingArgumentsKeepsTheirCommentsAndLayout(t *testing.T) {
	const lines = "[\n  \"a\", // one\n  \"b\" // two\n]"
	for _, c := range []struct{ array, args, want string }{
		{lines, "a c", "[\n  \"a\", // one\n  \"c\" // two\n]"},
		{lines, "a c b", "[\n  \"a\", // one\n  \"c\",\n  \"b\" // two\n]"},
		{lines, "a b c", "[\n  \"a\", // one\n  \"b\", // two\n  \"c\"\n]"},
		{"[\r\n\t\"a\",\r\n\t\"b\",\r\n]", "b", "[\r\n\t\"b\",\r\n]"},
		{"[\n  \"a\", // one\n  \"b\"\n]", "a", "[\n  \"a\" // one\n]"},
		{`["a", "b", "c"]`, "b c", `["b", "c"]`},
		{`["a", "b", "c"]`, "a", `["a"]`},
		{`["\u0061", 1]`, "a 1 c", `["\u0061", "1", "c"]`},
		{`[ ]`, "a b", `["a", "b"]`},
	} {
		for _, isTOML := range []bool{false, true} {
			if isTOML {
				c.array, c.want = strings.ReplaceAll(c.array, "//", "#"), strings.ReplaceAll(c.want, "//", "#")
			}
			if got := withArgs(t, isTOML, c.array, strings.Fields(c.args)); got != c.want {
				t.Errorf("%q with %s: got %q, want %q", c.array, c.args, got, c.want)
			}
		}
	}
}

func TestNoChangeOfArgumentsLosesAComment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		isTOML := rapid.Bool().Draw(t, "isTOML")
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c, d", "]"}), 0, 5)
		gap := func() string {
			text := rapid.SampledFrom([]string{"", " ", "\n  ", "\r\n", " // note, ]\n", "\n// note\n  "}).Draw(t, "gap")
			if isTOML {
				return strings.ReplaceAll(text, "//", "#")
			}
			return text
		}
		var items []string
		for _, word := range words.Draw(t, "before") {
			items = append(items, gap()+strconv.Quote(word)+gap())
		}
		array := "[" + strings.Join(items, ",")
		if len(items) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			array += ","
		}
		array += gap() + "]"
		if got := withArgs(t, isTOML, array, words.Draw(t, "after")); strings.Count(got, "note") != strings.Count(array, "note") {
			t.Fatalf("%q became %q", array, got)
		}
	})
}
