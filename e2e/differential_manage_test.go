//go:build linux

package e2e

import (
	"maps"
	"slices"
)

// compareManaged runs the commands that manage servers, and has the client show that it obeys each.
// It comes last, as it leaves switches and a project setting behind.
func (c *comparison) compareManaged() {
	cases := c.wrappedCases()
	var wrapped []string
	for _, each := range cases {
		wrapped = append(wrapped, each.name)
	}
	for _, scope := range c.client.scopes {
		for _, role := range []string{"switched", "edited"} {
			name := role + "-" + scope.name
			entry := c.client.commandEntry(c.commandFor(name + "/" + scope.name))
			cases = append(cases, serverCase{name: name, entries: map[string]object{scope.name: entry}})
		}
	}
	c.writeFiles(cases...)
	c.run("config", "project", c.path("project"))
	editor := []string{"--editor", c.client.editor}

	wanted := c.describeWitnesses("beside managed servers")
	var switched []string
	for _, scope := range c.client.scopes {
		switched = append(switched, "switched-"+scope.name)
		edited := "edited-" + scope.name
		c.run(slices.Concat([]string{"edit", edited, "--env", "CASE_ONE=edited"}, editor)...)
		wanted[edited] = "after edit"
	}
	c.run(slices.Concat([]string{"disable"}, switched, editor)...)

	// No real client is Cursor, so its file is only a source.
	source := object{"mcpServers": object{
		"synced-command": commandWith(object{"env": object{"CASE_ONE": "synced"}})(c.commandFor("synced-command/user")),
		"synced-url":     urlWith(object{"headers": object{"X-Case-One": "synced"}})(c.urlFor("synced-url/user")),
	}}
	c.write(cursorFile, string(must[[]byte](c.t)(formatConfig(cursorFile, source))))
	c.run(slices.Concat([]string{"sync", "--from", "cursor"}, editor)...)
	wanted["synced-command"], wanted["synced-url"] = "after sync", "after sync"

	c.wrap(wrapped)
	for _, name := range wrapped {
		wanted[name] = "watched, with held keys and a hidden tool"
	}

	fromClient := c.wantReached(wanted)
	c.wantRecorded(wrapped)
	values := map[string]string{"synced-command": "synced", "synced-url": "synced"}
	for _, scope := range c.client.scopes {
		values["edited-"+scope.name] = "edited"
	}
	for name, want := range values {
		for _, got := range fromClient[name] {
			if got.Variables["CASE_ONE"]+got.Headers["X-Case-One"] != want {
				c.t.Errorf("%s (%s) is to get %q, and got %v", name, wanted[name], want, got)
			}
		}
	}

	c.run(slices.Concat([]string{"enable"}, switched, editor)...)
	for _, name := range switched {
		wanted[name] = "after disable and enable"
	}
	c.unwrap(wrapped)
	for _, name := range wrapped {
		wanted[name] = "with its wrapper taken off again"
	}
	c.wantTheSame(wrapped, fromClient, c.wantReached(wanted))
}

// wantReached wants the client to reach these servers and no other, and Diagnose to agree.
func (c *comparison) wantReached(descriptions map[string]string) map[string][]received {
	fromClient, _ := c.compare(descriptions)
	got, want := slices.Sorted(maps.Keys(fromClient)), slices.Sorted(maps.Keys(descriptions))
	if !slices.Equal(got, want) {
		c.t.Errorf("the client reached %v, and is to reach %v", got, want)
	}
	return fromClient
}
