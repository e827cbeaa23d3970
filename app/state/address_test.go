package state

import (
	"net/url"
	"strings"
	"testing"
)

func TestAPastedURLIsTidied(t *testing.T) {
	for pasted, want := range map[string]string{
		"":                                    "",
		"desk.example.com":                    "https://desk.example.com",
		"\t https://desk.example.com/ \r\n":   "https://desk.example.com",
		"\ufeffHTTPS://Desk.Example.com/MCP/": "https://desk.example.com",
		"“desk.example.com/health?x=1#top”":   "https://desk.example.com",
		"<https://desk.example.com:443/sse>":  "https://desk.example.com",
		"http://desk.example.com:8080/mcp":    "http://desk.example.com:8080",
		"example.com/team/desk/mcp/health":    "https://example.com/team/desk",
		"example.com/james'/mcp":              "https://example.com/james%27",
		"example.com/my-mcp":                  "https://example.com/my-mcp",
		"https://mcp/":                        "https://mcp",
		"localhost:8080/admin":                "http://localhost:8080",
		"[::1]:8080":                          "http://[::1]:8080",
		"bücher.example":                      "https://xn--bcher-kva.example",
		"example.com/${env:KEY}":              "https://example.com/$%7Benv:KEY%7D",
	} {
		got, err := TidyURL(pasted)
		if again, _ := TidyURL(got); got != want || again != want || err != nil {
			t.Errorf("%q gives %q and then %q (%v), want %q", pasted, got, again, err, want)
		}
	}
	for _, pasted := range []string{
		"ftp://example.com", "https://", "/mcp", "two words", "https//example.com", "http:/example.com", "example.com:0",
		"example.com:99999", "me:hunter2@example.com", "${HOST}", "b\xfccher.example", "a/" + strings.Repeat("é", 900),
	} {
		if got, err := TidyURL(pasted); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %q, %v", pasted, got, err)
		}
	}
}

func FuzzPastedURLs(f *testing.F) {
	for _, seed := range []string{"“bücher.example/a/MCP/?x#y”", "<http://[::1]:80/sse>", "localhost:8080/%41/health"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pasted string) {
		tidied, err := TidyURL(pasted)
		if err != nil || tidied == "" {
			return
		}
		// It is tidied again each time that the settings are read.
		again, err := TidyURL(tidied)
		address, parseErr := url.Parse(tidied + "/mcp")
		isEndpoint := parseErr == nil && address.Host != "" && address.User == nil && strings.HasSuffix(address.Path, "/mcp")
		if err != nil || again != tidied || !isEndpoint {
			t.Fatalf("%q gives %q, and then %q (%v, %v)", pasted, tidied, again, err, parseErr)
		}
	})
}
