package state

import (
	"os"
	"slices"
	"strings"
)

// privatePrefixes are how the names of the files and folders start that hold tickets or secrets.
var privatePrefixes = []string{"tickets.db", "secrets.json", "server.log", "backups", "tools", "traffic", "keys", "sign-ins"}

// KeepPrivate takes other accounts' rights to the tickets, the secrets and the log away.
// They are made private, but a copy or a restored backup may not be.
func (h Home) KeepPrivate() {
	const groupAndOthers = 0o077
	entries, _ := os.ReadDir(h.Dir) // before the first write there is no home
	for _, entry := range entries {
		startsName := func(prefix string) bool { return strings.HasPrefix(entry.Name(), prefix) }
		if !slices.ContainsFunc(privatePrefixes, startsName) {
			continue
		}
		path := h.Path(entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode()&groupAndOthers != 0 {
			_ = os.Chmod(path, info.Mode()&^groupAndOthers) // some file systems have no modes
		}
	}
}
