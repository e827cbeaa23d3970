//go:build linux

package e2e

import (
	"fmt"
	"slices"
)

// meaning is a variable's value as a person gives it to register, and as the server is to receive it.
type meaning struct{ variable, given, received string }

var meanings = []meaning{
	{"CASE_ONE", "plain", "plain"},
	{"CASE_ONE", "pa$word", "pa$word"},
	{"CASE_ONE", `C:\notes "a b"`, `C:\notes "a b"`},
	{"CASE_ONE", "3000", "3000"},
	{"CASE_ONE", "a-${CASE_SET}", "a-set-value"},
	{"CASE_ONE", "${CASE_UNSET:-default}", "default"},
	{"CASE_SET", "${CASE_SET}", "set-value"},
	{"CASE_SET", "${env:CASE_SET}", "set-value"},
	{"CASE_API_KEY", "${CASE_API_KEY}", "key-value"},
}

// registration is one register command. A URL gets the value in the header X-Case-One.
type registration struct {
	meaning
	args  []string
	label string
}

func (c *comparison) registration(name, scope string) registration {
	made := registration{meaning: pick(c.generator, meanings...), label: name + "/" + scope}
	made.args = []string{"register", "--yes", "--editor", c.client.editor, "--name", name}
	if scope == "project" {
		made.args = append(made.args, "--project", "project")
	}
	if c.generator.oneIn(2) {
		origin := originHeader + scope + ": yes"
		made.args = append(made.args, "--url", c.urlFor(made.label), "--header", "X-Case-One: "+made.given, "--header", origin)
	} else {
		made.args = slices.Concat(made.args, []string{"--env", made.variable + "=" + made.given, "--"}, c.commandFor(made.label))
	}
	return made
}

// compareRegistered registers names for the user, for the project, or for both in either order. Register may
// refuse an entry. One that it writes must work in the client as it was meant, and must spoil no other.
func (c *comparison) compareRegistered() {
	c.writeFiles()
	descriptions, byLabel := map[string]string{}, map[string]meaning{}
	for i := range 16 {
		name := fmt.Sprintf("added-%02d", i)
		for _, scope := range pick(c.generator, []string{"user"}, []string{"project"}, []string{"user", "project"}, []string{"project", "user"}) {
			each := c.registration(name, scope)
			switch _, stderr, status := c.try(each.args...); status {
			case 0:
				descriptions[name] += fmt.Sprintf("%q ", each.args)
				byLabel[each.label] = each.meaning
			case 1:
			default:
				c.t.Fatalf("%q: %s", each.args, stderr)
			}
		}
	}
	if len(descriptions) < 8 {
		c.t.Errorf("register refused all but %d names", len(descriptions))
	}

	fromClient, _ := c.compare(descriptions)
	for name, commands := range descriptions {
		if len(fromClient[name]) != 1 {
			c.t.Errorf("after %s the client sent %v", commands, fromClient[name])
			continue
		}
		got := fromClient[name][0]
		meant := byLabel[got.Label]
		if got.Variables[meant.variable]+got.Headers["X-Case-One"] != meant.received || len(got.Headers) > 2 {
			c.t.Errorf("after %s the server is to get %q and no other entry's header, and got %v", commands, meant.received, got)
		}
	}
}
