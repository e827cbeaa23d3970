//go:build linux

package main

import (
	"fmt"
	"slices"
)

// meanings are values as a person gives them to register, each with what the server is to receive.
var meanings = [][2]string{
	{"plain", "plain"},
	{"pa$word", "pa$word"},
	{`C:\notes "a b"`, `C:\notes "a b"`},
	{"3000", "3000"},
	{"${CASE_SET}", "set-value"},
	{"${env:CASE_SET}", "set-value"},
	{"a-${CASE_SET}", "a-set-value"},
	{"${CASE_UNSET:-default}", "default"},
}

// registration is one register command, and what its server is to receive as CASE_SET or X-Case-One.
type registration struct {
	args         []string
	label, value string
}

func (c *comparison) registration(name, scope string) registration {
	meaning := pick(c.generator, meanings...)
	made := registration{label: name + "/" + scope, value: meaning[1]}
	made.args = []string{"register", "--yes", "--editor", c.client.editor, "--name", name}
	if scope == "project" {
		made.args = append(made.args, "--project", "project")
	}
	if c.generator.oneIn(2) {
		origin := originHeader + scope + ": yes"
		made.args = append(made.args, "--url", c.urlFor(made.label), "--header", "X-Case-One: "+meaning[0], "--header", origin)
	} else {
		made.args = slices.Concat(made.args, []string{"--env", "CASE_SET=" + meaning[0], "--"}, c.commandFor(made.label))
	}
	return made
}

// compareRegistered registers names for the user, for the project, or for both in either order. Register may
// refuse an entry. One that it writes must work in the client as it was meant, and must spoil no other.
func (c *comparison) compareRegistered() {
	c.writeFiles(nil)
	descriptions, values := map[string]string{}, map[string]string{}
	for i := range 16 {
		name := fmt.Sprintf("added-%02d", i)
		for _, scope := range pick(c.generator, []string{"user"}, []string{"project"}, []string{"user", "project"}, []string{"project", "user"}) {
			each := c.registration(name, scope)
			switch _, stderr, status := c.try(each.args...); status {
			case 0:
				descriptions[name] += fmt.Sprintf("%q ", each.args)
				values[each.label] = each.value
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
		if value := got.Variables["CASE_SET"] + got.Headers["X-Case-One"]; value != values[got.Label] || len(got.Headers) > 2 {
			c.t.Errorf("after %s the server is to get %q and no other entry's header, and got %v", commands, values[got.Label], got)
		}
	}
}
