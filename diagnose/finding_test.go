package diagnose

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestAFaultThatEditorsShareIsOneFinding(t *testing.T) {
	repair := &Repair{Label: "Fix"}
	report := Report{Covers: "all servers", Checks: []Check{
		{Status: Warn, Editor: "cursor", Server: "clock", Cause: causePlaceholder},
		{Status: Warn, Editor: "cursor", Server: "notes", Cause: causeZeroTools, Detail: "mild", Repair: repair},
		{Status: Fail, Editor: "zed", Server: "notes", Cause: causeZeroTools, Detail: "grave", Repair: repair},
		{Status: Fail, Editor: "cursor", File: "a.json", Cause: causeSyntax},
		{Status: Fail, Editor: "zed", File: "b.json", Cause: causeSyntax},
		{Status: Warn, Editor: "zed", Server: "tickets", Cause: NotConnected},
		{Status: Pass},
		{Status: Skip},
	}}
	findings := report.Findings()
	if len(findings) != 4 || findings[3].Server != "clock" {
		t.Fatalf("%+v", findings)
	}
	if notes := findings[0]; notes.Detail != "grave" || !slices.Equal(notes.Editors, []string{"Cursor", "Zed"}) || len(notes.Repairs()) != 2 {
		t.Errorf("%+v", notes)
	}
	if got := report.Summary(); got != "3 problems found. Checked all servers: 1 check passed, with 1 warning. Still waiting for 1 editor to connect." {
		t.Error(got)
	}
	if got := report.Waiting(); !slices.Equal(got, []string{"Zed"}) {
		t.Error(got)
	}
}

func TestEveryCauseHasATitle(t *testing.T) {
	constant := regexp.MustCompile(`(?m)^\t\w+ += "([a-z-]+)"$`)
	causes := []string{"engine-not-installed", "engine-not-running", "engine-no-permission", "engine-unusable"}
	for _, path := range []string{"causes.go", "ticket/findings.go", "../runtime/wire/failure.go", "../runtime/oauth/oauth.go"} {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range constant.FindAllStringSubmatch(strings.ReplaceAll(string(source), "\r", ""), -1) {
			causes = append(causes, found[1])
		}
	}
	for _, cause := range causes {
		if titles[cause] == "" {
			t.Errorf("%s has no title", cause)
		}
	}
	if len(titles) != len(causes) {
		t.Errorf("there are %d titles for %d causes", len(titles), len(causes))
	}
}
