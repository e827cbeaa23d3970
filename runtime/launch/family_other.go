//go:build !linux

package launch

import "os"

// family is empty here: a process that leaves the server's group or tree is not followed.
type family struct{}

func familyOf(*os.Process, string) family { return family{} }

func (family) kill() {}

// Descendants are known only on Linux.
func Descendants(*os.Process) []*os.Process { return nil }
