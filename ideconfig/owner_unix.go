//go:build unix

package ideconfig

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a replaced file its old user and group, as far as this user is allowed to.
func keepOwner(path string, old fs.FileInfo) {
	if owner, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, int(owner.Uid), int(owner.Gid))
	}
}

func isReadableByOthers(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().Perm()&othersAccess != 0
}
