package redact

import (
	"strings"
	"testing"
)

func TestTextHidesWhatLooksLikeASecret(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://ada:hunter2@db/desk":                   "postgres://***@db/desk",
		"ada:hunter2@tcp(db:3306)/desk":                    "ada:***@tcp(db:3306)/desk",
		"Authorization: Bearer abc123":                     "Authorization: Bearer ***",
		`{"api_key": "hunter2"}`:                           `{"api_key": "***"}`,
		"serve --token hunter2 --port 80":                  "serve --token *** --port 80",
		"refused ghp_0123456789abcdefghij":                 "refused ***",
		"https://example.com/a1b2c3d4e5f6a7b8c9d0e1f2/mcp": "https://example.com/***/mcp",
		"SESSION=a1b2c3d4e5f6a7b8 LEVEL=debug":             "SESSION=*** LEVEL=debug",
		"listening on http://localhost:8080/mcp":           "listening on http://localhost:8080/mcp",
	} {
		if got := Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestProseHidesSecretsAndSparesOrdinaryWords(t *testing.T) {
	for text, want := range map[string]string{
		"Basic ZGVtbzpkZW1v fails":                    "*** fails",
		"log in with pass=hunter2, please":            "log in with ***, please",
		"it began with mcpk_abc":                      "it began with ***",
		"mqtt://ada:hunter2@broker":                   "***broker",
		"refused ghp_0123456789abcdefghij":            "refused ***",
		"Basic authentication fails":                  "Basic authentication fails",
		"it needs the write scope, and key:CI has no": "it needs the write scope, and key:CI has no",
		"it is neither Bearer with a key nor Basic":   "it is neither Bearer with a key nor Basic",
	} {
		if got := Prose(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestKnownSecretsAreHiddenInEachSpelling(t *testing.T) {
	secrets := Secrets{"open", `open "sesame" now`, "1"}
	for text, want := range map[string]string{
		`say open "sesame" now`:      "say ***",
		`"open \"sesame\" now"`:      `"***"`,
		"?q=open+%22sesame%22+now":   "?q=***",
		`cut off: "open "ses"…`:      `cut off: "***"…`,
		"1 door is open":             "1 door is ***",
		"token=unknown is not known": "token=unknown is not known",
	} {
		if got := secrets.HideKnown(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	if got, want := secrets.Hide("open with token=unknown"), "*** with token=***"; got != want {
		t.Errorf("Hide gives %q, want %q", got, want)
	}
}

func TestJSONHidesFieldsByNameAndOtherTextsByValue(t *testing.T) {
	hide := Secrets{"hunter2"}.HideKnown
	for data, want := range map[string]string{
		`{"user":{"password":"abc"}}`:      `{"user":{"password":"***"}}`,
		`["<hunter2>",12345678901234567]`:  `["<***>",12345678901234567]`,
		`{"progressToken":"p","token":""}`: `{"progressToken":"p","token":""}`,
		`hunter2`:                          `null`,
	} {
		if got := string(JSON([]byte(data), hide)); got != want {
			t.Errorf("%s became %s, want %s", data, got, want)
		}
	}
}

func TestArgsHidesTheValuesOfSecretFlagsAndHeaders(t *testing.T) {
	words := strings.Fields("npx -p tool --api-key abc --header X-Team:blue --port 8080 DB_PASS=abc")
	want := "npx -p tool --api-key *** --header X-Team:*** --port 8080 DB_PASS=***"
	if got := strings.Join(Args(words), " "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
