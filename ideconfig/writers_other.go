//go:build !linux

package ideconfig

// isOpenForWriting cannot be asked here, so only a file's text and time show that it is being saved.
func isOpenForWriting(string) bool { return false }
