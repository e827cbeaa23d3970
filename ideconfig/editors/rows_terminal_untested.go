package editors

// These editors run in a terminal. They follow their source or their documentation, and no test runs them.

var kiloRow = &Editor{
	ID: "kilo", Name: "Kilo",
	ClientNames: []string{"kilo"},
	Programs:    []string{"kilocode"}, // "kilo" is also a small text editor
	UserFiles:   []File{{Dialect: kilo, Layer: 2, Paths: []Path{"$XDGCONFIG/kilo/kilo.jsonc?", "$XDGCONFIG/kilo/kilo.json"}}},
	ProjectFile: &File{Dialect: kilo, Layer: 4, Paths: []Path{"kilo.jsonc?", "kilo.json"}},
	AlsoReads: []File{
		kiloLayer(1, "$XDGCONFIG/kilo/kilo.json"),
		kiloLayer(3, "kilo.json"),
		kiloLayer(5, ".kilo/kilo.json"),
		kiloLayer(6, ".kilo/kilo.jsonc"),
	},
	Merges:   true,
	Launcher: terminalLauncher,
	NextStep: "Start kilo again. `kilo mcp list` shows the server's state.",
}

func kiloLayer(layer int, path Path) File {
	return File{Dialect: kilo, Beside: true, Layer: layer, Paths: []Path{path}}
}

var gooseRow = &Editor{
	ID: "goose", Name: "Goose", // its program proves nothing: "goose" also migrates databases
	ClientNames: []string{"goose"},
	UserFiles: []File{{Dialect: goose, Paths: []Path{
		"$GOOSE_PATH_ROOT/config/config.yaml", "$WINCONFIG/Block/goose/config/config.yaml", "$XDGCONFIG/goose/config.yaml",
	}}},
	Launcher: gooseLauncher,
	NextStep: "Start a new session in Goose. The server is among its extensions.",
}

var ampRow = &Editor{
	ID: "amp", Name: "Amp", // its program proves nothing: "amp" is also a text editor
	ClientNames: []string{"amp-", "ampcode"},
	UserFiles: []File{{Dialect: amp, Paths: []Path{
		"$XDGCONFIG/amp/settings.json?", "$XDGCONFIG/amp/settings.jsonc?", "$WINCONFIG/amp/settings.json?", "$XDGCONFIG/amp/settings.json",
	}}},
	ProjectFile: &File{Dialect: amp, Paths: []Path{".amp/settings.json?", ".amp/settings.jsonc?", ".amp/settings.json"}},
	Launcher:    terminalLauncher,
	NextStep:    "Start amp again. A project's server waits for `amp mcp approve NAME`.",
}

var droidRow = &Editor{
	ID: "droid", Name: "Factory Droid",
	ClientNames: []string{"droid", "factory-cli"},
	Programs:    []string{"droid"},
	UserFiles:   []File{{Dialect: droid, Paths: []Path{"$HOME/.factory/mcp.json"}}},
	ProjectFile: &File{Dialect: droid, Paths: []Path{".factory/mcp.json"}},
	Launcher:    terminalLauncher,
	NextStep:    "Droid picks the server up by itself. /mcp shows its state.",
}

var crushRow = &Editor{
	ID: "crush", Name: "Crush",
	ClientNames: []string{"crush"},
	Programs:    []string{"crush"},
	UserFiles:   []File{{Dialect: crush, Paths: []Path{"$CRUSH_GLOBAL_CONFIG/crush.json", "$XDGCONFIG/crush/crush.json"}}},
	ProjectFile: &File{Dialect: crush, Paths: []Path{".crush.json?", "crush.json"}},
	Launcher:    terminalLauncher,
	NextStep:    "Start crush again. Its sidebar shows the server's state.",
}

var amazonQRow = &Editor{
	ID: "amazon-q", Name: "Amazon Q",
	ClientNames: []string{"q cli", "q dev cli", "amazon q"},
	Programs:    []string{"qchat"},
	UserFiles:   []File{{Dialect: amazonQ, Paths: []Path{"$HOME/.aws/amazonq/mcp.json"}}},
	ProjectFile: &File{Dialect: amazonQ, Paths: []Path{".amazonq/mcp.json"}},
	Launcher:    terminalLauncher,
	NextStep:    "Start `q chat` again. /mcp shows the server's state.",
}
