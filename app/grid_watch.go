package app

import (
	"context"
	"fmt"
	"hash/fnv"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"mcpdesk/app/state"
	"mcpdesk/ideconfig"
)

// gridLife is how long a change elsewhere, such as a newly installed extension, can go unnoticed by an idle app.
const gridLife = 20 * time.Second

// foldersApartFromTheGrid are those of the home folder that are large or busy, and on which the grid does not depend.
var foldersApartFromTheGrid = []string{"backups", "bin", "bundles", "registry", "run", "traffic"}

// gridBasis is what the last grid was built from, beside the last snapshot.
type gridBasis struct {
	home  uint64
	built time.Time
}

// addGrid builds the grid and the bridge's providers anew only if what they depend on has changed.
// With hundreds of servers that is most of a look's work.
func (w *watch) addGrid(ctx context.Context, now *Snapshot, configs []ideconfig.Config) {
	home := fingerprintOf(w.Monitor.Setups.Home)
	isCurrent := home == w.grid.home && time.Since(w.grid.built) < gridLife && now.FilesRevision == w.last.FilesRevision &&
		reflect.DeepEqual(now.Editors, w.last.Editors) && reflect.DeepEqual(now.SignIns, w.last.SignIns)
	if isCurrent {
		now.Grid, now.Providers = w.last.Grid, w.last.Providers
		return
	}
	w.grid = gridBasis{home: home, built: time.Now()}
	now.Grid = w.Grid.Of(ctx, now.Settings.Project, configs)
	now.Providers = w.Providers.ListIn(configs)
}

func fingerprintOf(home state.Home) uint64 {
	hash := fnv.New64a()
	root := home.Dir + string(filepath.Separator) // the separator lets the folder be a link
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // what cannot be read has no part in the grid either
		case entry.IsDir() && slices.Contains(foldersApartFromTheGrid, entry.Name()) && filepath.Dir(path) == filepath.Clean(root):
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil {
			fmt.Fprintln(hash, path, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return hash.Sum64()
}
