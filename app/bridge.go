package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"mcpdesk/app/relay"
	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
	"mcpdesk/runtime/redact"
)

const (
	// BridgePort is where the bridge listens, unless it is told otherwise.
	BridgePort = 3000
	// ExtensionFlag makes the bridge command serve one extension's tools under their own names.
	ExtensionFlag = "extension"

	bridgeTokenKey = "bridge-token"
	// insideBridge is set for each server that the bridge starts.
	insideBridge = "MCPDESK_IN_BRIDGE"
)

// Bridging is how a bridge is to run.
type Bridging struct {
	Project string
	// Allow names providers for this run, beyond those that the user has allowed for good.
	Allow   []string
	Timeout time.Duration
	Tracing Tracing
	Log     *slog.Logger
}

func (a *App) windows() relay.Windows { return relay.Windows(filepath.Join(a.home, "run", "windows")) }

// Bridge readies the tool bridge. It starts nothing.
func (a *App) Bridge(wanted Bridging) (*relay.Bridge, error) {
	if os.Getenv(insideBridge) != "" {
		return nil, errors.New("a bridge has started this one, and the bridge never bridges itself")
	}
	now, err := a.Providers(wanted.Project)
	if err = cmp.Or(err, wanted.Tracing.Check()); err != nil {
		return nil, err
	}
	for _, name := range wanted.Allow {
		if !slices.ContainsFunc(now.All, func(p Provider) bool { return p.isNamed(name) }) {
			wanted.Log.Warn("no provider has the name that --allow gives: see `mcpdesk tools`", "name", name)
		}
	}
	for _, note := range now.Notes {
		wanted.Log.Warn(note)
	}
	return &relay.Bridge{
		Windows: a.windows(), Timeout: wanted.Timeout, Log: wanted.Log, Trace: wanted.Tracing.with(redact.Text),
		Providers: func() (all []relay.Provider, _ []string) {
			now, _ := a.Providers(wanted.Project) // a folder that has gone has no servers
			for _, p := range now.All {
				p.Allowed = p.Allowed || slices.ContainsFunc(wanted.Allow, p.isNamed)
				all = append(all, a.bridged(p, wanted))
			}
			return all, now.Notes
		},
	}, nil
}

func (a *App) bridged(p Provider, wanted Bridging) relay.Provider {
	bridged := relay.Provider{ID: p.ID, Kind: p.Kind, Name: p.Name, Editors: p.Editors, Allowed: p.Allowed}
	for _, tool := range p.extension.Tools {
		bridged.Declared = append(bridged.Declared, probe.Listing{Tool: probe.Tool{Name: tool.Name}, Description: tool.ModelDescription, InputSchema: string(tool.InputSchema)})
	}
	if p.IsExtension() {
		return bridged
	}
	entry := p.entry
	if entry.Command != "" {
		entry.Env = maps.Clone(entry.Env)
		entry.Env[insideBridge] = "1"
	}
	find := sync.OnceValues(func() (*Reachable, error) {
		project, _ := a.projectOrChosen(wanted.Project)    // Bridge has checked it
		host, _ := a.launchHost(context.Background())      // the shell has a time limit of its own
		host.SkipsProjectVariables = entry.Project() == "" // consent to the user's server is none to a project's variables
		return reachable(host, entry, project)
	})
	bridged.Revision = fmt.Sprint(entry.Server, entry.Cwd, entry.EnvFile)
	bridged.Hide = func(text string) string {
		found, _ := find() // with an error it masks what looks like a secret
		return found.launcher.Hide(text)
	}
	bridged.Open = func(ctx context.Context, options probe.Options) (*probe.Session, error) {
		found, err := find()
		if err != nil {
			return nil, err
		}
		options.Trace = Tracing{wanted.Tracing.Level, func(line string) { wanted.Tracing.Show(p.ID + " " + line) }}.with(found.launcher.Hide)
		return found.open(ctx, options)
	}
	return bridged
}

// extensionNamed reaches an extension's tools as a server's, through a child that serves only them.
func (a *App) extensionNamed(name string) (_ *Reachable, found bool) {
	all := a.providersIn(nil)
	program, err := a.program()
	i := slices.IndexFunc(all.All, func(p Provider) bool { return p.IsExtension() && p.isNamed(name) })
	if i < 0 || err != nil {
		return nil, false
	}
	id := all.All[i].ID
	return &Reachable{Label: id, name: id, launcher: diagnose.LauncherAt(probe.Target{Command: program.running, Args: []string{"bridge", "--" + ExtensionFlag + "=" + id, "--home", a.home}})}, true
}

// BridgeToken returns what gives the token of the bridge's HTTP transport as it is now. It makes one if there is none.
func (a *App) BridgeToken(ctx context.Context) (func() string, error) {
	if given := strings.TrimSpace(os.Getenv("MCPDESK_BRIDGE_TOKEN")); given != "" {
		return func() string { return given }, nil
	}
	secrets := a.WatchSecrets()
	now, err := secrets()
	if err == nil && now.BridgeToken == "" {
		_, err = a.Set(ctx, bridgeTokenKey, Generate)
	}
	return func() string {
		now, _ := secrets() // with no token, nobody is let in
		return now.BridgeToken
	}, err
}

// PlanRegisterBridge plans the bridge's entry: over stdio, or with a port over HTTP.
func (a *App) PlanRegisterBridge(ctx context.Context, scope Scope, port int) (*Edit, error) {
	s, _ := a.observe(ctx) // as in PlanAdd
	server := s.ours.Program()
	server.Name, server.Args = assets.BridgeName, slices.Concat([]string{"bridge"}, server.Args)
	remark := ""
	if port != 0 {
		token, err := a.BridgeToken(ctx)
		if err != nil {
			return nil, err
		}
		server = ideconfig.Server{Name: server.Name, URL: runner.LocalURL(port) + "/mcp", Headers: map[string]string{"Authorization": "Bearer " + token()}}
		remark = "These entries need `mcpdesk bridge --http` to be running."
	}
	edit, err := a.planEntries(ctx, []ideconfig.Entry{{Server: server}}, scope)
	if err == nil {
		edit.remark = remark
		edit.anothers = slices.DeleteFunc(edit.anothers, func(change *ideconfig.Change) bool { // its other transport is no other server
			return !change.Loses() && isOurBridge(change.Previous)
		})
	}
	return edit, err
}
