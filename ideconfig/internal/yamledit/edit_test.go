package yamledit

import (
	"fmt"
	"strings"
	"testing"
)

type edit func(*Document) (*Document, error)

func setting(value any, path ...string) edit {
	return func(d *Document) (*Document, error) { return d.Set(value, path...) }
}

func deleting(path ...string) edit {
	return func(d *Document) (*Document, error) { return d.Delete(path...) }
}

func renaming(to string, path ...string) edit {
	return func(d *Document) (*Document, error) { return d.Rename(to, path...) }
}

// edited takes a file whose first key is "list" for one with named lists.
func edited(text string, change edit) (string, error) {
	document, err := Parse([]byte(text), strings.HasPrefix(text, "list:"))
	if err != nil {
		return "", err
	}
	if document, err = change(document); err != nil {
		return "", err
	}
	return string(document.Bytes()), nil
}

func TestAnEditChangesOnlyItsOwnBytes(t *testing.T) {
	for _, test := range []struct {
		before string
		change edit
		after  string
	}{
		{"a: 'x' # why\n", setting("it's", "a"), "a: 'it''s' # why\n"},
		{"a: x\n", setting("no", "a"), "a: \"no\"\n"},
		{"a: # why\nb: 1", setting(true, "a", "c"), "a: # why\n  c: true\nb: 1"},
		{"a: {b: 'x'} # why\n", setting("1.0", "a", "c"), "a: {b: 'x', c: \"1.0\"} # why\n"},
		{"a: {b: 1, c: 2}\n", deleting("a", "c"), "a: {b: 1}\n"},
		{"a: {b: 1, c: 2}\n", deleting("a", "b"), "a: {c: 2}\n"},
		{"a: # why\n  # above\n  b: 1\n", deleting("a", "b"), "a: {} # why\n  # above\n"},
		{"\ufeffa: 1\r\nb: 2\r\n", deleting("a"), "\ufeffb: 2\r\n"},
		{"a:\n- 'x' # why\n- z\n", setting([]string{"w", "x", "z"}, "a"), "a:\n- w\n- 'x' # why\n- z\n"},
		{"a:\n- x # why\n- z\n", setting([]string{"z"}, "a"), "a:\n# why\n- z\n"},
		{"a: ['x', # why\n  z]\n", setting([]string{"x", "z", "3"}, "a"), "a: ['x', # why\n  z, \"3\"]\n"},
		{"a: long\n  text\nb: 1\n", setting("x", "a"), "a: x\nb: 1\n"},
		{"'a': 1\n", renaming("b c", "a"), "'b c': 1\n"},
		{"x: &x {a: 1}\ny: *x\n", setting(2, "z"), "x: &x {a: 1}\ny: *x\nz: 2\n"},
		{"list:\n- cmd: x\n  name: a\n", deleting("list", "a", "cmd"), "list:\n- name: a\n"},
		{"list:\n- uses: x\n- name: a # why\n", renaming("b", "list", "a"), "list:\n- uses: x\n- name: b # why\n"},
		{"list:\n- uses: x\n- name: a\n", deleting("list", "a"), "list:\n- uses: x\n"},
		{"list: [{name: a}]\n", setting("x", "list", "b", "cmd"), "list: [{name: a}, {name: b, cmd: x}]\n"},
	} {
		if got, err := edited(test.before, test.change); got != test.after {
			t.Errorf("%q became %q (%v), want %q", test.before, got, err, test.after)
		}
	}
}

func TestWhatCannotBeEditedSafelyIsRefusedWithTheReason(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x]\n"
	for i := range 20 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for text, reason := range map[string]string{
		"a: &x\n  b: 1\nc: *x\n":                "line 2, column 3: this uses an anchor",
		"x: &x {b: 1}\na: *x\n":                 "line 2, column 1: this uses an anchor",
		"x: &x {b: 1}\na:\n  <<: *x\n":          "line 3, column 3: this uses an anchor",
		"a: {}\n---\nb: 1\n":                    "several YAML documents",
		"a: [1]\n":                              `"a" must hold keys with values`,
		"a:\n  c: |+\n    kept\n\n":             "cannot be edited safely",
		"hunter2: 1\nhunter2: 2\n":              "line 2, column 1: mapping key already defined",
		"a: 1\rb: 2\r":                          "line 1, column 5: this line ends in a CR alone",
		"a:\u00a01\nb: 2\n":                     "line 1, column 3: a no-break space",
		"- a\n":                                 "must hold keys with values",
		"a: \xff\n":                             "line 1, column 4: the file has a character that is not UTF-8",
		"a: " + strings.Repeat("[", 1000):       "nested deeper than the limit of 50",
		"a:\n" + strings.Repeat("- ", 1000):     "nested deeper than the limit of 50",
		"a: " + strings.Repeat("x", maxBytes+1): "larger than the limit of 1 MiB",
		laughs:                                  "the limit is 100000 values",
	} {
		if _, err := edited(text, setting(2, "a", "b")); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%.40q gives %v, want %q", text, err, reason)
		}
	}
}

func TestACopyKeepsItsCommentsInAnotherIndentation(t *testing.T) {
	from, err := Parse([]byte("list:\r\n- name: a # why\r\n  # how\r\n  args: ['x']\r\n"), true)
	if err != nil {
		t.Fatal(err)
	}
	path := []string{"list", "a"}
	got, err := edited("list:\n    - name: b\n", func(d *Document) (*Document, error) { return d.CopyFrom(from, path, path) })
	if want := "list:\n    - name: b\n    - name: a # why\n      # how\n      args: ['x']\n"; got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}
