package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/runtime/launch"
	"mcpdesk/runtime/oauth"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

const (
	// StartTimeout is generous, as a server's first start may fetch a package.
	StartTimeout = time.Minute
	// discoverTimeout is for a second try, which a server that has refused the handshake may never answer.
	discoverTimeout = 5 * time.Second
	// shortestSecret keeps an entry's values such as "1" or "debug" from riddling a report.
	shortestSecret = 6
)

// Server is how to reach one server as its editor would, and what must not be repeated of it.
type Server struct {
	wire.Target
	// TriesSSE falls back on the legacy transport where Streamable HTTP is turned down.
	TriesSSE bool
	// Modern speaks only the 2026 revision, and tries no handshake first.
	Modern bool

	secrets redact.Secrets
	signIn  *oauth.Authorizer // nil for a command
	gap     *ideconfig.Gap    // which may be why the server fails
}

// ServerAt is for a server that is in no editor's file.
func ServerAt(target wire.Target) Server {
	return Server{Target: target, secrets: redact.Secrets{redact.WithoutScheme(target.Headers["Authorization"])}}
}

// ServerOf takes an entry whose variables have been filled in.
func ServerOf(host ideconfig.Host, filled ideconfig.Filled) Server {
	server := Server{TriesSSE: filled.TriesSSE(), gap: filled.Gap}
	if filled.Command == "" {
		server.Target = TargetOf(filled.Server)
		server.SSE = filled.SSE && !filled.File.Dialect().GuessesType // such an editor tries both, whatever the entry says
	} else {
		command := launch.AsEditorWould(host, filled)
		server.Target = wire.Target{
			Command: command.Program, Args: command.Args, Env: command.Env, Dir: command.Dir,
			SkipsNoise: filled.File.Launcher().SkipsNoise != editors.No, Foreign: true,
		}
	}
	if host.SignInFolder != "" && filled.Command == "" {
		server.signIn = &oauth.Authorizer{Store: oauth.Store{Dir: host.SignInFolder}}
		server.SignIn = server.signIn
	}
	server.secrets = secretsOf(filled)
	return server
}

// TargetOf is for a server that has a URL.
func TargetOf(server ideconfig.Server) wire.Target {
	return wire.Target{URL: strings.TrimSpace(server.URL), SSE: server.SSE, Headers: server.Headers, Foreign: true}
}

func secretsOf(filled ideconfig.Filled) redact.Secrets {
	secrets := slices.Clone(filled.Secrets)
	for name, value := range filled.Environment {
		if filled.Command != "" && len(value) >= shortestSecret && redact.HoldsKey(name, value) {
			secrets = append(secrets, value)
		}
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortestSecret })
}

// ServerOfEntry fills an entry in, and refuses one that cannot or must not be used. project is the one that is open, if any.
func ServerOfEntry(host ideconfig.Host, entry ideconfig.Entry, project string) (Server, error) {
	filled := host.Fill(entry, project)
	if gap := filled.Gap; gap != nil && gap.Kind != ideconfig.Tolerated {
		return Server{}, fmt.Errorf("the entry in %s cannot be used: %s. %s", entry.File.Path, redact.Text(gap.Reason), gap.Next)
	}
	if detail, next := DescribeLeak(entry); detail != "" {
		return Server{}, errors.New(detail + " " + next)
	}
	server := ServerOf(host, filled)
	if entry.File.Editor == nil {
		server.TriesSSE = true
		server.Dir = entry.Cwd
	}
	return server, nil
}

// DescribeLeak tells of a merge by which the editor sends headers to a URL that they were not meant for. Most entries have none.
func DescribeLeak(entry ideconfig.Entry) (detail, next string) {
	leak := entry.Leak()
	if leak == nil {
		return "", ""
	}
	detail = fmt.Sprintf("%s merges the entries named %q, and so sends the headers in %s (%s) to the other URL in %s, %s.",
		entry.File.Editor.Name, entry.Name, leak.From.File.Path, strings.Join(leak.Headers, ", "), entry.File.Path, entry.Summary())
	return detail, "Rename one of them. If the editor has already called that URL, replace any key in those headers."
}

// Open shakes hands. Where that is turned down it tries the revision that has no handshake, and the legacy SSE transport.
func (s Server) Open(ctx context.Context, options Options) (*Session, error) {
	ctx, cancel := context.WithTimeout(ctx, s.Wait+StartTimeout)
	defer cancel()
	options.Modern = options.Modern || s.Modern
	session, err := Open(ctx, s.Target, options)
	if !IsTurnedDown(err) || s.Modern {
		return session, s.HideIn(s.blameGap(err))
	}
	if session, err := OpenModern(ctx, s.Target, options); err == nil {
		return session, nil
	}
	if s.TriesSSE && s.Command == "" && !s.SSE {
		legacy := s.Target
		legacy.SSE, legacy.Wait = true, 0
		if session, err := Open(ctx, legacy, options); err == nil {
			return session, nil
		}
	}
	return nil, s.HideIn(s.blameGap(err))
}

// IsTurnedDown reports whether a server answered a handshake, and would not have it. It may still take another kind.
func IsTurnedDown(err error) bool {
	return wire.CauseOf(err) == wire.NotMCP || wire.CauseOf(err) == wire.ServerError
}

// OpenModern is the second try at a server that has turned the handshake down.
func OpenModern(ctx context.Context, target wire.Target, options Options) (*Session, error) {
	ctx, cancel := context.WithTimeout(ctx, discoverTimeout)
	defer cancel()
	target.Wait = 0
	options.Modern = true
	return Open(ctx, target, options)
}

// gapCauses are the failures that a missing variable can bring about.
var gapCauses = []string{
	wire.ExitedEarly, wire.CommandNotFound, wire.CwdMissing, wire.Unauthorized, wire.Forbidden, wire.NotMCP, wire.DNSFailed,
}

func (s Server) blameGap(err error) error {
	failure, ok := errors.AsType[*wire.Failure](err)
	if !ok || s.gap == nil || !slices.Contains(gapCauses, failure.Cause) {
		return err
	}
	return &wire.Failure{Cause: failure.Cause, Detail: failure.Detail, Next: "The entry may be why: " + s.gap.Reason + ". " + s.gap.Next}
}

// Hide masks the server's secrets, and whatever looks like one.
func (s Server) Hide(text string) string { return slices.Concat(s.secrets, s.signIn.Sent()).Hide(text) }

// HideIn applies Hide to the server's own words in an error.
func (s Server) HideIn(err error) error {
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		hidden := *failure
		hidden.Detail = s.Hide(failure.Detail)
		return &hidden
	}
	if refusal, ok := errors.AsType[*wire.RPCError](err); ok {
		return &wire.RPCError{Code: refusal.Code, Message: s.Hide(refusal.Message)}
	}
	return err
}
