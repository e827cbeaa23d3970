package editors

import "slices"

// ExtensionHost is a program that runs VS Code's extensions: VS Code itself, or one of its forks.
type ExtensionHost struct {
	Name string
	// Program installs an extension. It is on PATH, or else inside the macOS application MacApp.
	Program, MacApp string
	// Folders hold the installed extensions.
	Folders []Path
	// ListedLast puts the host after the others in lists. Otherwise hosts follow the order of their editors.
	ListedLast bool
}

// ExtensionHosts lists the hosts of every editor in All.
var ExtensionHosts = extensionHostsOf(All)

func extensionHostsOf(editors []*Editor) []ExtensionHost {
	var first, last []ExtensionHost
	for _, editor := range editors {
		for _, host := range editor.ExtensionHosts {
			if host.ListedLast {
				last = append(last, host)
			} else {
				first = append(first, host)
			}
		}
	}
	return slices.Concat(first, last)
}
