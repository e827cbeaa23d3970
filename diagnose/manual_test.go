package diagnose

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

var causeConstant = regexp.MustCompile(`(?m)^\t\w+ += "([a-z]+(?:-[a-z]+)*)"$`)

func TestTheManualHasEachCause(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	manual := read("../docs/troubleshooting.md")
	for _, source := range []string{"causes.go", "../runtime/wire/failure.go", "../runtime/oauth/oauth.go"} {
		causes := causeConstant.FindAllStringSubmatch(read(source), -1)
		if len(causes) == 0 {
			t.Errorf("%s has no causes", source)
		}
		for _, cause := range causes {
			if !strings.Contains(manual, "`"+cause[1]+"`") {
				t.Errorf("docs/troubleshooting.md does not have the cause %s", cause[1])
			}
		}
	}
}
