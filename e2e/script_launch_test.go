//go:build linux

package e2e

import (
	"encoding/json"
	"os/exec"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

const shortSession = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"find"}}
{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"wipe"}}
`

// launch FILE NAME starts an entry as it is written, in the script's folder, and calls the tools find and wipe.
// With ! before it, the entry must fail.
func launchCommand(ts *testscript.TestScript, mustFail bool, args []string) {
	var file struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &file))
	entry := file.MCPServers[args[1]]
	command := exec.Command(entry.Command, entry.Args...)
	command.Dir, command.Env = ts.MkAbs("."), []string{"HOME=" + ts.Getenv("HOME"), "PATH=" + ts.Getenv("PATH")}
	for name, value := range entry.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(shortSession), ts.Stdout(), ts.Stderr()
	if err := command.Run(); (err != nil) != mustFail {
		ts.Fatalf("the entry ended with %v", err)
	}
}
