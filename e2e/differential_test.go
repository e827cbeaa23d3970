//go:build linux

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
)

var differentialSeed = flag.Uint64("seed", 1, "chooses the cases that are given to the real clients")

const casesPerClient = 60

// fullComparisonVariable asks for every run. Without it, the seed picks a few of those that each start the client anew.
const fullComparisonVariable = "MCPDESK_TEST_ALL_CASES"

// sample picks some of the choices, or takes them all if that was asked for.
func sample[T any](g caseGenerator, count int, choices []T) []T {
	if os.Getenv(fullComparisonVariable) != "" {
		return choices
	}
	g.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return choices[:min(count, len(choices))]
}

// TestWeAgreeWithTheRealClients gives the same files to a real client and to Diagnose. Both must reach the same
// servers through the same entries, and those servers must receive the same from both.
func TestWeAgreeWithTheRealClients(t *testing.T) {
	t.Parallel()
	for _, client := range realClients {
		t.Run(client.editor, func(t *testing.T) {
			if t.Parallel(); !isolated(t) { // the clients would call home
				return
			}
			c := newComparison(t, client)
			var together, alone []serverCase
			for i := range casesPerClient {
				next := c.generator.serverCase(fmt.Sprintf("case-%02d", i))
				if next.risky && !client.skipsBadEntries {
					alone = append(alone, next)
				} else {
					together = append(together, next)
				}
			}
			c.compareCases(together...)
			for _, risky := range sample(c.generator, 1, alone) {
				c.compareCases(risky)
			}
			if !client.isSlow {
				c.compareFileHabits()
			}
			c.compareRevision2026()
			c.compareRegistered()
			c.compareManaged()

			t.Logf("%s: it reached %d servers, and not %d; %d runs followed a repair", client.editor, c.reached, c.notReached, c.repairs)
			if c.reached < casesPerClient/2 || c.notReached < 5 {
				t.Error("the cases do not try both outcomes")
			}
		})
	}
}

type comparison struct {
	*recorder
	client    realClient
	generator caseGenerator
	written   []string // the files of the last run

	reached, notReached, repairs int
}

func newComparison(t *testing.T, client realClient) *comparison {
	s := newSandbox(t, staticBuild(t))
	s.lend("node", "sh")
	s.env = slices.Concat(s.env, terminalVariables, []string{"NO_COLOR=1"})
	s.write("project/inside/README", "")
	s.write("elsewhere/README", "")
	c := &comparison{recorder: s.newRecorder(), client: client}
	c.generator = caseGenerator{Rand: rand.New(rand.NewPCG(*differentialSeed, 0)), client: client, recorder: c.recorder}
	return c
}

// witnesses are a sound server in each scope. They show what else a fault costs.
func (c *comparison) witnesses() (cases []serverCase) {
	for _, scope := range c.client.scopes {
		name := witnessIn(scope.name)
		entry := c.client.commandEntry(c.commandFor(name + "/" + scope.name))
		cases = append(cases, serverCase{name: name, entries: map[string]object{scope.name: entry}})
	}
	return cases
}

func witnessIn(scope string) string { return "witness-" + scope }

// describeWitnesses gives each of them the same description.
func (c *comparison) describeWitnesses(situation string) map[string]string {
	descriptions := map[string]string{}
	for _, scope := range c.client.scopes {
		descriptions[witnessIn(scope.name)] = situation
	}
	return descriptions
}

// writeFiles replaces the files of the last run with these cases and the witnesses.
func (c *comparison) writeFiles(cases ...serverCase) {
	cases = slices.Concat(cases, c.witnesses())
	files := configFiles{}
	c.client.prepare(c.sandbox, files)
	for _, scope := range c.client.scopes {
		keys := slices.Clone(scope.keys)
		if i := slices.Index(keys, thisProject); i >= 0 {
			keys[i] = c.path("project")
		}
		servers := files.at(scope.file, keys...)
		for _, each := range cases {
			if entry := each.entries[scope.name]; entry != nil {
				servers[each.name] = entry
			}
		}
	}
	for _, each := range cases {
		if each.switchOff != nil {
			each.switchOff(files, c.path("project"), each.name)
		}
	}
	for _, path := range c.written {
		check(c.t, os.RemoveAll(c.path(path)))
	}
	c.written = slices.Collect(maps.Keys(files))
	for path, content := range files {
		c.write(path, string(must[[]byte](c.t)(formatConfig(path, content))))
	}
}

func (c *comparison) compareCases(cases ...serverCase) {
	c.writeFiles(cases...)
	descriptions := c.describeWitnesses("beside " + cases[0].String())
	for _, each := range cases {
		descriptions[each.name] = each.String()
	}
	c.compareWithRepair(descriptions)
}

// compareFileHabits saves a file in the ways that people do.
func (c *comparison) compareFileHabits() {
	for _, habit := range sample(c.generator, 1, fileHabits(c.client.scopes[0].file)) {
		for _, scope := range sample(c.generator, 1, slices.Clone(c.client.scopes)) {
			c.writeFiles()
			c.write(scope.file, habit.change(c.read(scope.file)))
			c.compareWithRepair(c.describeWitnesses(scope.file + " has " + habit.name))
		}
	}
}

// compareWithRepair compares again after --fix, which must not cost the client a server.
func (c *comparison) compareWithRepair(descriptions map[string]string) {
	before, ours := c.compare(descriptions)
	if !slices.ContainsFunc(ours, func(check reportedCheck) bool { return check.Fixable }) {
		return
	}
	c.repairs++
	c.diagnose(descriptions, "--fix")
	for name := range descriptions {
		descriptions[name] += ", after --fix"
	}
	after, _ := c.compare(descriptions)
	for name := range before {
		if after[name] == nil {
			c.t.Errorf("%s (%s): the repair cost the client this server", name, descriptions[name])
		}
	}
}

type reportedCheck struct {
	ID, Status, Server, Cause, Detail string
	Fixable                           bool
}

func (c *comparison) diagnose(servers map[string]string, flags ...string) []reportedCheck {
	args := []string{"diagnose", "--json", "--project", "project", "--editor", c.client.editor}
	stdout, stderr, _ := c.try(slices.Concat(args, flags, slices.Sorted(maps.Keys(servers)))...)
	var report struct{ Checks []reportedCheck }
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		c.t.Fatalf("%v\n%s%s", err, stdout, stderr)
	}
	return report.Checks
}

// compare returns what the servers received from the real client, and our report.
func (c *comparison) compare(descriptions map[string]string) (map[string][]received, []reportedCheck) {
	c.take()
	checks := c.diagnose(descriptions) // first, as some clients rewrite a file that they have read
	fromUs := c.take()
	output := c.client.startServers(c.recorder)
	c.awaitStragglers()
	fromClient := c.take()
	for _, name := range slices.Sorted(maps.Keys(descriptions)) {
		if fromClient[name] != nil {
			c.reached++
		} else {
			c.notReached++
		}
		ours := verdictOn(name, checks)
		if difference := ours.differsFrom(fromUs[name], fromClient[name]); difference != "" {
			c.t.Errorf("%s (%s):\n%s\nWe said: %s\nIt said: %.600s", name, descriptions[name], difference, ours.findings, linesWith(name, output))
		}
	}
	return fromClient, checks
}

// linesWith is all of the text if no line has the word.
func linesWith(word, text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return !strings.Contains(line, word) })
	if len(lines) == 0 {
		return text
	}
	return strings.Join(lines, "\n")
}

// verdict is what a report says of one server.
type verdict struct {
	answered, failed, leaks bool
	findings                []string
}

func verdictOn(server string, checks []reportedCheck) (v verdict) {
	var anyFailed, isMentioned, isBlocked bool
	for _, check := range checks {
		anyFailed = anyFailed || check.Status == "fail"
		if check.Cause != "" && (check.Server == server || check.Server == "") {
			v.findings = append(v.findings, check.Status+" "+check.Cause+": "+check.Detail)
		}
		if check.Server != server {
			continue
		}
		isMentioned = true
		isBlocked = isBlocked || strings.Contains(check.Detail, "does not load it until")
		v.answered = v.answered || check.ID == "handshake" && check.Status == "pass"
		v.failed = v.failed || check.Status == "fail"
		v.leaks = v.leaks || check.Cause == "headers-to-other-url"
	}
	// A fault in a file, or in a neighbour, is reported once and not for each server that it stops.
	v.failed = v.failed || anyFailed && (isBlocked || !isMentioned)
	return v
}

func (v verdict) differsFrom(fromUs, fromClient []received) string {
	switch {
	case v.leaks && !v.failed: // we do not call such an entry
		if !slices.ContainsFunc(fromClient, hasAnotherEntrysHeader) {
			return fmt.Sprintf("We warn that headers go to another URL, and the client sent %v.", fromClient)
		}
	case fromClient == nil && (v.answered || !v.failed):
		return "The client does not reach it, and we do not fail it."
	case fromClient != nil && (!v.answered || v.failed):
		return fmt.Sprintf("We do not pass it, and the client sent %v.", fromClient)
	case fromClient != nil && fmt.Sprint(fromUs) != fmt.Sprint(fromClient):
		return fmt.Sprintf("We sent %v\nIt sent %v", fromUs, fromClient)
	}
	return ""
}

func hasAnotherEntrysHeader(record received) bool {
	_, scope, _ := strings.Cut(record.Label, "/")
	ownOrigin := http.CanonicalHeaderKey(originHeader + scope)
	hasOwnHeaders := record.Headers[ownOrigin] != ""
	for name := range record.Headers {
		isOthersOrigin := strings.HasPrefix(name, originHeader) && name != ownOrigin
		if isOthersOrigin || name == "Authorization" || !hasOwnHeaders {
			return true
		}
	}
	return false
}
