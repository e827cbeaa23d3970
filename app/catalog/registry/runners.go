package registry

import (
	"net/url"
	"regexp"
	"strings"

	"mcpdesk/ideconfig"
)

// runner is the program that fetches and runs one kind of package.
type runner struct {
	program string
	// name is the shape of a package's name, which keeps a flag, a path or a URL from passing for one.
	name *regexp.Regexp
	// site is the name of the public site that it fetches from.
	site      string
	arguments func(f *filler, p Package, env map[string]string) []string
}

var runners = map[string]runner{
	"npm":   {"npx", regexp.MustCompile(`^(?:@\w[\w.-]*/)?\w[\w.-]*$`), "npmjs", npxArguments},
	"pypi":  {"uvx", regexp.MustCompile(`^\w[\w.-]*$`), "pypi", uvxArguments},
	"nuget": {"dnx", regexp.MustCompile(`^\w[\w.-]*$`), "nuget", dnxArguments},
	"oci":   {"docker", regexp.MustCompile(`^[a-z0-9][a-z0-9._:/-]*$`), "docker", engineArguments},
}

// Program is the command that runs the release. It is empty for a remote and a bundle.
func (r Release) Program() string { return runners[r.Kind].program }

// fetchesFrom reports whether the runner would get the package from where the row says, and not a namesake from elsewhere.
func (r runner) fetchesFrom(base, name string) bool {
	address, err := url.Parse(base)
	if base == "" || err != nil {
		return err == nil
	}
	labels := strings.Split(address.Hostname(), ".")
	return len(labels) >= 2 && labels[len(labels)-2] == r.site || strings.HasPrefix(name, address.Host+"/")
}

// Spelt is the word of a command line that names the release. extras are a Python package's, in their brackets.
func (r Release) Spelt(extras string) string {
	switch {
	case r.Kind == "pypi":
		return r.Name + extras + "==" + r.Version
	case r.Kind == "oci" && !strings.HasPrefix(r.Version, "sha256:"):
		return r.Name + ":" + r.Version
	}
	return r.Name + "@" + r.Version
}

var packageWord = regexp.MustCompile(`^(@?[\w./-]+)(\[[\w,-]+\])?(?:(?:@|==)(.+))?$`)

// releaseIn reads a word of a command line as a package of a kind.
func releaseIn(kind, word string) (_ Release, extras string) {
	if kind == "oci" {
		name, tag := splitImage(word)
		return Release{Kind: kind, Name: name, Version: tag}, ""
	}
	found := packageWord.FindStringSubmatch(word)
	if found == nil {
		return Release{Kind: kind}, ""
	}
	return Release{Kind: kind, Name: found[1], Version: found[3]}, found[2]
}

// Pin is a word of an entry's command line that may name one version of a package.
type Pin struct {
	Release
	Extras string
	// At is its place among the arguments.
	At int
}

// PinsIn lists them in their order. The first that the registry knows is the server's own.
func PinsIn(server ideconfig.Server) (pins []Pin) {
	program := strings.TrimSuffix(ideconfig.ProgramName(server.Command), ".cmd")
	if program == "cmd" && len(server.Args) > 1 { // as in cmd /c npx
		program = server.Args[1]
	}
	kind := map[string]string{"npx": "npm", "bunx": "npm", "pnpx": "npm", "uvx": "pypi", "dnx": "nuget", "docker": "oci", "podman": "oci"}[program]
	for i, arg := range server.Args {
		if release, extras := releaseIn(kind, arg); kind != "" && release.Name != "" && !strings.HasPrefix(arg, "-") {
			pins = append(pins, Pin{Release: release, Extras: extras, At: i})
		}
	}
	return pins
}
