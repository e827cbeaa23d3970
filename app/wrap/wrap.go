// Package wrap stands between an editor and a server, to record what passes, to hide tools and to hand over keys.
package wrap

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"mcpdesk/app/keyring"
	"mcpdesk/app/toolbook"
	"mcpdesk/app/traffic"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/heap"
	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/wire"
)

// gcPercent keeps the heap small, as an editor has one such process for each of its servers.
const gcPercent = 25

// Service runs `wrap`, and the same part of `connect`.
type Service struct {
	Traffic  traffic.Service
	Keyring  keyring.Keyring
	Toolbook *toolbook.Book
	// IsBuiltIn reports whether an entry is the ticket server's, whose tools change with each release.
	IsBuiltIn func(context.Context, ideconfig.Entry) bool
}

// Options are what an entry asks for, whether its server has a command or a URL.
type Options struct {
	// Server is the entry's name.
	Server string
	// Editors are the ids of those that read the entry's file.
	Editors  []string
	NoRecord bool
	Hidden   []string
	// Keys is the id under which the keyring has the entry's keys.
	Keys string
}

// Run runs a server on this process's standard streams, and returns how it ended. words is not empty.
func (s Service) Run(ctx context.Context, options Options, words []string) proxy.Exit {
	options.Server = cmp.Or(options.Server, filepath.Base(words[0]))
	// The recorder and the process take the launch from this one value, so that the record shows what really ran.
	launch, err := s.WithKeys(ctx, options, traffic.Recording{Command: words, Env: os.Environ()}, nil)
	if err != nil {
		fmt.Fprintln(os.Stderr, "mcpdesk:", err)
		return proxy.Exit{Status: 1}
	}
	recorder, middle := s.standBetween(ctx, options, launch)
	exit := proxy.Wrap(proxy.Command{Words: launch.Command, Env: launch.Env}, middle)
	recorded := traffic.Exit{Status: exit.Status, ClosedByEditor: exit.ClientLeftFirst, Error: exit.StartFailure}
	if exit.Signal != 0 {
		recorded.Signal = exit.Signal.String()
	}
	recorder.Close(recorded)
	return exit
}

// Serve is Run for a server that has a URL. launch has the secrets that its requests carry.
func (s Service) Serve(ctx context.Context, options Options, target wire.Target, launch traffic.Recording, editor proxy.Client) error {
	recorder, middle := s.standBetween(ctx, options, launch)
	client, _ := middle.Around(editor) // the proxy writes whole lines, which leave nothing to flush
	client.AwaitSignIn = editor.AwaitSignIn
	client.Remark = func(err error) {
		fmt.Fprintln(middle.Tap.Writer(proxy.FromStderr), err)
		editor.Remark(err)
	}
	err := proxy.Serve(ctx, target, client)
	if err != nil {
		recorder.Close(traffic.Exit{Status: 1, Error: err.Error()})
	} else {
		recorder.Close(traffic.Exit{ClosedByEditor: true})
	}
	return err
}

func (s Service) standBetween(ctx context.Context, options Options, recording traffic.Recording) (*traffic.Recorder, proxy.Middle) {
	heap.SetGCPercent(gcPercent)
	recording.Server, recording.Editors, recording.NoRecord = options.Server, options.Editors, options.NoRecord
	if len(options.Editors) > 0 { // without one, it is no entry of an editor's
		recording.OnTools = s.rememberingTools(context.WithoutCancel(ctx), recording)
	}
	recorder := s.Traffic.Record(recording)
	return recorder, proxy.Middle{Tap: recorder.Tap, Hidden: options.Hidden, Refusal: options.refusal}
}

func (o Options) refusal(tool string) string {
	return fmt.Sprintf("The tool %[2]s is switched off in MCP Desk. To switch it on, run `mcpdesk tools %[1]s --show %[2]s`.", o.Server, tool)
}

// rememberingTools has the toolbook compare each list of tools that the editor gets with the accepted one.
func (s Service) rememberingTools(ctx context.Context, launch traffic.Recording) func(string, []string, []json.RawMessage) {
	return func(editorID string, clientCapabilities []string, tools []json.RawMessage) {
		server := serverOf(launch)
		listing := toolbook.Listing{
			Server: launch.Server, Editor: editorID, Launch: toolbook.LaunchOf(server), Capabilities: clientCapabilities,
			Tools: tools, Hide: launch.AllSecrets().Hide, Trusted: s.IsBuiltIn(ctx, ideconfig.Entry{Server: server}),
		}
		_, _ = s.Toolbook.See(listing) // a wrapper has nobody to tell, and a diagnosis reports it
	}
}

func serverOf(launch traffic.Recording) ideconfig.Server {
	if len(launch.Command) == 0 {
		return ideconfig.Server{Name: launch.Server, URL: launch.URL}
	}
	return ideconfig.Server{Name: launch.Server, Command: launch.Command[0], Args: launch.Command[1:]}
}
