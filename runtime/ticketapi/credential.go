package ticketapi

import (
	"encoding/base64"
	"slices"
	"strings"
)

// Credential is a key, a login, or nothing. Given both, the key counts.
type Credential struct{ Key, User, Password string }

// Authorization is the header's value, or empty for no credential.
func (c Credential) Authorization() string {
	switch {
	case c.Key != "":
		return "Bearer " + c.Key
	case c.User != "":
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(c.User+":"+c.Password))
	}
	return ""
}

// On returns target with this credential in place of its own.
func (c Credential) On(target Target) Target {
	if target.Command == "" {
		target.Headers = nil
		if c.Authorization() != "" {
			target.Headers = map[string]string{"Authorization": c.Authorization()}
		}
		return target
	}
	variables := []string{"MCP_ANONYMOUS=1"} // or a stdio child would present the app's key
	switch {
	case c.Key != "":
		variables = []string{"MCP_API_KEY=" + c.Key}
	case c.User != "":
		variables = []string{"MCP_USERNAME=" + c.User, "MCP_PASSWORD=" + c.Password}
	}
	others := slices.DeleteFunc(slices.Clone(target.Env), func(variable string) bool { return strings.HasPrefix(variable, "MCP_") })
	target.Env = slices.Concat(others, variables)
	return target
}
