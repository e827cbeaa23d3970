package journal

import "testing"

func TestMaskTextHidesSecretsAndSparesProse(t *testing.T) {
	for text, want := range map[string]string{
		"Basic authentication fails":               "Basic authentication fails",
		"the bearer credentials.":                  "the bearer credentials.",
		"Basic ZGVtbzpkZW1v fails":                 "*** fails",
		"Bearer abc123def456":                      "***",
		"Bearer qwertyuiopasdfghjklzxcvbnm":        "***",
		"log in with pwd=Hunter5xyz, or PASS: abc": "log in with ***, or ***",
		"ring +1 202 555 0101 or 555-0101":         "ring *** or ***",
		"ring (202) 555-0101 or 01 23 45 67 89":    "ring *** or ***",
	} {
		if got := MaskText(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestMaskJSONKeepsOnlyIdentifiers(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"ticket_id":"TCK-1","body":"it is Hunter5xyz"}`:  `{"body":"(length 16)","ticket_id":"TCK-1"}`,
		`{"filter":{"query":"é","status":"open"}}`:         `{"filter":{"query":"(length 1)","status":"open"}}`,
		`{"misspelt":["Hunter5xyz"],"scopes":["read"]}`:    `{"misspelt":["(length 10)"],"scopes":["read"]}`,
		`{"toolScopeOverrides":{"run_query":"pii"}}`:       `{"toolScopeOverrides":{"run_query":"pii"}}`,
		`{"label":"pwd=Hunter5xyz","password":"whatever"}`: `{"label":"***","password":"***"}`,
		`"ticket://TCK-1"`: `"ticket://TCK-1"`,
	} {
		if got := MaskJSON([]byte(arguments)); got != want {
			t.Errorf("%s became %s, want %s", arguments, got, want)
		}
	}
}

func TestMaskTextHidesAKnownSecretUnlessItIsAsShortAsTheDefault(t *testing.T) {
	if got, want := MaskText("the demo uses sesame", "demo", "sesame", ""), "the demo uses ***"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
