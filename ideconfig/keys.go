package ideconfig

import (
	"cmp"
	"slices"
	"strings"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// The keys of most editors. A dialect may name others.
const (
	usualURLKey     = "url"
	usualEnvKey     = "env"
	usualHeadersKey = "headers"
	usualCommandKey = "command"
	usualCwdKey     = "cwd"
	nameKey         = "name"
)

// nestKey is the object in which a Cline entry may keep its connection.
const nestKey = "transport"

// The keys with which a Codex entry names variables of the environment.
const (
	envVarsKey    = "env_vars"
	bearerKey     = "bearer_token_env_var"
	envHeadersKey = "env_http_headers"
)

// Every spelling that some editor has for a key. They come from the table of editors, so a new row adds its own.
var (
	rootKeys    = spellings(func(d editors.Dialect) []string { return []string{d.Root} })
	envKeys     = spellings(func(d editors.Dialect) []string { return []string{envKey(d)} })
	headersKeys = spellings(func(d editors.Dialect) []string { return []string{headersKey(d)} })
	commandKeys = spellings(func(d editors.Dialect) []string { return []string{commandKey(d)} })
	cwdKeys     = spellings(func(d editors.Dialect) []string { return []string{cwdKey(d)} })
	storedKeys  = spellings(func(d editors.Dialect) []string { return []string{d.Variables.StoredKey} })
	// headersNests are the objects in which some editors keep the headers.
	headersNests = spellings(func(d editors.Dialect) []string { return []string{d.HeadersUnder} })
	approveKeys  = spellings(func(d editors.Dialect) []string { return []string{d.ApproveKey} })
	urlKeys      = append(
		spellings(func(d editors.Dialect) []string { return []string{d.URLKey, d.URLAlias, d.SSEKey} }),
		"httpURL", // no editor in the table reads this one, but an entry that has it can be repaired
	)
)

// knownKeys are the keys of an entry that we understand, apart from its Options.
var knownKeys = slices.Concat(urlKeys, commandKeys, cwdKeys, envKeys, storedKeys, headersKeys, headersNests, []string{
	"type", "args", "envFile", "disabled", "enabled", nameKey, "source",
	nestKey, envVarsKey, bearerKey, envHeadersKey,
})

// spellings collects keys from the dialect of every editor's every file, each key once, in the table's order.
func spellings(keysIn func(editors.Dialect) []string) []string {
	var keys []string
	for _, editor := range editors.All {
		for _, file := range editor.Files() {
			for _, key := range keysIn(file.Dialect) {
				if key != "" && !slices.Contains(keys, key) {
					keys = append(keys, key)
				}
			}
		}
	}
	return keys
}

func envKey(dialect editors.Dialect) string { return cmp.Or(dialect.EnvKey, usualEnvKey) }

func headersKey(dialect editors.Dialect) string { return cmp.Or(dialect.HeadersKey, usualHeadersKey) }

func commandKey(dialect editors.Dialect) string { return cmp.Or(dialect.CommandKey, usualCommandKey) }

func cwdKey(dialect editors.Dialect) string { return cmp.Or(dialect.CwdKey, usualCwdKey) }

// urlKeyFor is the key under which the dialect has the server's URL.
func urlKeyFor(server Server, dialect editors.Dialect) string {
	if server.SSE && dialect.SSEKey != "" {
		return dialect.SSEKey
	}
	return dialect.URLKey
}

// isRootKey reports whether some editor keeps its servers under the key, whatever its letter case.
func isRootKey(key string) bool {
	key = strings.TrimSpace(key)
	return slices.ContainsFunc(rootKeys, func(root string) bool { return strings.EqualFold(root, key) })
}

// spellingIn is the spelling of a key that the object has. It prefers own, and is also own if the object has none.
func spellingIn(object jsonc.Value, own string, others []string) string {
	if object.Get(own).Exists() {
		return own
	}
	for _, other := range others {
		if object.Get(other).Exists() {
			return other
		}
	}
	return own
}

// connectionPath leads from an entry to the object that holds its command or URL.
func connectionPath(entry jsonc.Value) []string {
	if entry.Get(nestKey).IsObject() {
		return []string{nestKey}
	}
	return nil
}

// subPath is a copy of path with more keys at its end.
func subPath(path []string, more ...string) []string { return slices.Concat(path, more) }
