package registry

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"mcpdesk/app/catalog/recipe"
	"mcpdesk/ideconfig"
)

// Way is one of a row's ways to run its server.
type Way struct {
	Release
	// Fault says why it cannot be installed.
	Fault error
	// Recipe is nil for a bundle, which has its recipe inside. SHA256 is a bundle's, and its Name is where to get it.
	Recipe recipe.Recipe
	SHA256 string
}

// Ways lists the packages, and then the remotes. Streamable HTTP comes before SSE.
func (r Row) Ways() (ways []Way) {
	for _, each := range r.Server.Packages {
		ways = append(ways, each.way())
	}
	remotes := slices.Clone(r.Server.Remotes)
	slices.SortStableFunc(remotes, func(a, b Transport) int { return strings.Compare(b.Type, a.Type) })
	for _, remote := range remotes {
		ways = append(ways, Way{Release: Release{Kind: KindRemote, Name: remote.URL}, Recipe: remote.entry})
	}
	for i, way := range ways {
		if way.Fault == nil && way.Recipe != nil {
			_, ways[i].Fault = way.Recipe.Needs()
		}
	}
	return ways
}

// Fault says why the row cannot be installed in any way, or is nil.
func (r Row) Fault() error {
	ways := r.Ways()
	switch {
	case r.Status() == Deleted:
		return errors.New("the registry has withdrawn it, as it does with spam and malware")
	case r.fault != nil:
		return errors.New("its row in the registry is malformed")
	case len(ways) == 0:
		return errors.New("its row names no package and no address")
	case slices.ContainsFunc(ways, func(way Way) bool { return way.Fault == nil }):
		return nil
	}
	return ways[0].Fault
}

var (
	exactVersion = regexp.MustCompile(`^v?\d+(?:\.\d+)+[\w.+-]*$`)
	imageTag     = regexp.MustCompile(`^\w[\w.:@-]*$`)
	sha256Digest = regexp.MustCompile(`^[0-9a-fA-F]{64}$`)
)

// IsPinned reports whether the release names one version, as opposed to a range or "latest".
func (r Release) IsPinned() bool {
	if r.Kind == "oci" {
		return imageTag.MatchString(r.Version) && r.Version != "latest"
	}
	return exactVersion.MatchString(r.Version) && !strings.HasSuffix(r.Version, ".x")
}

func (p Package) way() Way {
	way := Way{Release: p.release(), SHA256: p.FileSHA256}
	runner, isKnown := runners[way.Kind]
	switch transport := cmp.Or(p.Transport.Type, "stdio"); {
	case transport != "stdio":
		way.Fault = fmt.Errorf("its package serves %.30s, so you must start it yourself, and then register its URL", transport)
	case way.Kind == KindBundle && !sha256Digest.MatchString(way.SHA256):
		way.Fault = errors.New("its bundle has no SHA-256 to be checked against")
	case way.Kind == KindBundle:
	case !isKnown:
		way.Fault = fmt.Errorf("its package is of the type %.30q, which MCP Desk cannot run", way.Kind)
	case !runner.name.MatchString(way.Name):
		way.Fault = fmt.Errorf("%.80q is no name of a package", way.Name)
	case !way.IsPinned():
		way.Fault = fmt.Errorf("its package %s names no single version, so what it runs could change unseen", way.Name)
	case !runner.fetchesFrom(p.RegistryBaseURL, way.Name):
		way.Fault = fmt.Errorf("its package is kept at %.80q, where %s would not look for it", p.RegistryBaseURL, runner.program)
	default:
		way.Recipe = func(form *recipe.Form) (ideconfig.Entry, error) {
			f := &filler{form: form}
			server := ideconfig.Server{Command: runner.program, Env: f.named(p.EnvironmentVariables)}
			server.Args = runner.arguments(f, p, server.Env)
			return ideconfig.Entry{Server: server}, f.fault
		}
	}
	return way
}

// entry is a remote's recipe.
func (t Transport) entry(form *recipe.Form) (ideconfig.Entry, error) {
	f := &filler{form: form}
	server := ideconfig.Server{SSE: t.Type == "sse"}
	server.URL = f.valueOf("url", Input{Value: scalar(strings.TrimSpace(t.URL)), Variables: t.Variables, IsRequired: true})
	server.Headers = f.named(t.Headers)
	for name, value := range server.Headers {
		isBareToken := strings.EqualFold(name, "Authorization") && !strings.Contains(value, " ")
		if isBareToken && slices.ContainsFunc(t.Headers, func(h Input) bool { return h.Name == name && h.Value == "" }) {
			server.Headers[name] = "Bearer " + value // people give the token alone
		}
	}
	address, err := url.Parse(template.ReplaceAllString(t.URL, "0"))
	switch {
	case t.Type != "streamable-http" && !server.SSE:
		f.refuse("its address has the transport %.30q, which is none of MCP's", t.Type)
	case !strings.HasPrefix(t.URL, "{") && (err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http"):
		f.refuse("%.80q is no server's address", t.URL)
	}
	return ideconfig.Entry{Server: server, Type: t.Type}, f.fault
}
