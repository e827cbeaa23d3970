package ideconfig

import "io/fs"

// keepOwner has nothing to do: on Windows a new file inherits the access rules of its folder.
func keepOwner(string, fs.FileInfo) {}

// isReadableByOthers is false, as a user's own folders are closed to other accounts.
func isReadableByOthers(string) bool { return false }
