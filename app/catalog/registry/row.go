// Package registry keeps a local copy of an MCP registry, searches it, and turns its rows into entries.
package registry

import (
	"encoding/json"
	"strings"
	"time"
)

// The statuses of a row, apart from the usual one.
const (
	Deprecated = "deprecated"
	Deleted    = "deleted"
)

// Row is one version of one server, as the registry gives it. Anybody can publish one, so none of it is trusted.
type Row struct {
	Server struct {
		Name, Title, Description, Version, WebsiteURL string
		Repository                                    struct{ URL string }
		Packages                                      []Package
		Remotes                                       []Transport
	}
	Meta struct {
		Official struct {
			Status, StatusMessage string
			UpdatedAt             string
			IsLatest              *bool
		} `json:"io.modelcontextprotocol.registry/official"`
	} `json:"_meta"`

	// fault says which part of the row has another shape than the schema's. The rest has been read.
	fault error
}

// Package is a server to run on the user's machine.
type Package struct {
	RegistryType, RegistryBaseURL      string
	Identifier, Version, FileSHA256    string
	Transport                          Transport
	RuntimeArguments, PackageArguments []Input
	EnvironmentVariables               []Input
}

// Transport is how a server is reached.
type Transport struct {
	Type, URL string
	Headers   []Input
	Variables map[string]Input
}

// Input is a variable, a header or an argument. Its Value is fixed, apart from each {name} in it.
type Input struct {
	Name, Type, Description, ValueHint, Format string
	Value, Default                             scalar
	Choices                                    []scalar
	IsRequired, IsSecret                       bool
	Variables                                  map[string]Input
}

// scalar is a text, for which some rows have a number or a boolean.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	*s = scalar(text)
	return nil
}

func decodeRow(data []byte) (row Row) {
	row.fault = json.Unmarshal(data, &row)
	return row
}

// Status is "active", Deprecated or Deleted.
func (r Row) Status() string { return strings.ToLower(r.Meta.Official.Status) }

func (r Row) updated() time.Time {
	updated, _ := time.Parse(time.RFC3339, r.Meta.Official.UpdatedAt) // without one, it is the oldest
	return updated
}

// Release is one version of a package. Its Kind is npm, pypi, oci, nuget, mcpb or remote; a remote's Name is its URL.
type Release struct{ Kind, Name, Version string }

// The kinds that are no runner's.
const (
	KindRemote = "remote"
	KindBundle = "mcpb"
)

// Key is the same for every version, and every spelling, of one package.
func (r Release) Key() string {
	name := strings.ToLower(r.Name)
	switch r.Kind {
	case "pypi":
		name = strings.NewReplacer("_", "-", ".", "-").Replace(name)
	case "oci":
		name = strings.TrimPrefix(name, "docker.io/")
	}
	return r.Kind + ":" + name
}

// Releases lists the row's packages and remotes. A bundle goes by the row's name, as its address changes with each version.
func (r Row) Releases() (all []Release) {
	for _, each := range r.Server.Packages {
		release := each.release()
		if release.Kind == KindBundle {
			release.Name, release.Version = r.Server.Name, r.Server.Version
		}
		all = append(all, release)
	}
	for _, remote := range r.Server.Remotes {
		all = append(all, Release{Kind: KindRemote, Name: remote.URL})
	}
	return all
}

func (p Package) release() Release {
	release := Release{Kind: strings.ToLower(p.RegistryType), Name: strings.TrimSpace(p.Identifier), Version: strings.TrimSpace(p.Version)}
	if name, tag := splitImage(release.Name); release.Kind == "oci" && tag != "" {
		release.Name, release.Version = name, tag
	}
	return release
}

// splitImage gives an image's name, and its tag or digest.
func splitImage(image string) (name, tag string) {
	last := strings.LastIndex(image, "/") + 1
	at := strings.IndexAny(image[last:], ":@")
	if at < 0 {
		return image, ""
	}
	return image[:last+at], image[last+at+1:]
}
