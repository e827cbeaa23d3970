package state

// The keys of the settings that code refers to.
const (
	ProjectKey           = "project"
	AutoConnectKey       = "auto-connect"
	WarnSplitStoreKey    = "warn-split-store"
	AuthModeKey          = "auth-mode"
	ContainerPasswordKey = "container-password"
	CORSOriginsKey       = "cors-origins"
	AdvancedPagesKey     = "advanced-pages"
	ContainerPortKey     = "container-port"
	ContainerNameKey     = "container-name"
	PortKey              = "port"
	APIKeyKey            = "api-key"
	BridgeTokenKey       = "bridge-token"
	AdminPasswordKey     = "admin-password"
)

// SettingTable lists every setting. A new setting is a new row, and a field of Settings.
var SettingTable = []Setting{{
	Key: ProjectKey, Title: "Project folder", Help: "The project that the window and tray register in and diagnose.",
	field: func(s *Settings) any { return &s.Project },
}, {
	Key: "probe-target", Title: "Probe target", Help: "The ticket server that Diagnose and the tests talk to.", Group: "Server",
	Choices: []string{ProbeAuto, "native-http", "container", "remote", "codeengine"},
	field:   func(s *Settings) any { return &s.ProbeTarget },
}, {
	Key: PortKey, Title: "Port", Help: "Where the server listens, from its next start.",
	ForContainer: true,
	field:        func(s *Settings) any { return &s.Port },
}, {
	Key: AuthModeKey, Title: "Auth mode", Help: "What needs a key: admin tools (off), writes too, or all.",
	Choices: []string{AuthOff, "write", "all"}, keptIn: inTicketStore, ForContainer: true,
	field: func(s *Settings) any { return &s.AuthMode },
}, {
	Key: APIKeyKey, Title: "API key", Help: "The editors' key. It may read, write and see phone numbers.",
	Secret: true, keptIn: inSecrets, check: CheckKey, ForContainer: true,
	field: func(s *Settings) any { return &s.APIKey },
}, {
	Key: "admin-user", Title: "Admin user", Help: "Who may change the server's settings, users and keys.",
	keptIn: inSecrets, check: checkAdminUser, ForContainer: true,
	field: func(s *Settings) any { return &s.AdminUser },
}, {
	Key: AdminPasswordKey, Title: "Admin password", Help: "The default, demo, works only from your account.",
	Secret: true, keptIn: inSecrets, check: checkPassword,
	field: func(s *Settings) any { return &s.AdminPassword },
}, {
	Key: "log-level", Title: "Log level", Help: "How much the server logs, from its next start.",
	Choices: []string{"debug", "info", "warn", "error"}, ForContainer: true,
	field: func(s *Settings) any { return &s.LogLevel },
}, {
	Key: CORSOriginsKey, Title: "CORS origins", Help: "Web pages that may call the server, from its next start.",
	tidy: tidyOrigins, ForContainer: true,
	field: func(s *Settings) any { return &s.CORSOrigins },
}, {
	Key: "image", Title: "Image", Help: "The name under which the image is built.", Group: "Container",
	check: checkImage, ForContainer: true,
	field: func(s *Settings) any { return &s.Image },
}, {
	Key: ContainerNameKey, Title: "Container name", Help: "Its tickets are in the volume NAME-data.",
	check: checkContainerName, ForContainer: true,
	field: func(s *Settings) any { return &s.ContainerName },
}, {
	Key: ContainerPortKey, Title: "Container port", Help: "With 0, it uses the ticket server's usual port.",
	ForContainer: true,
	field:        func(s *Settings) any { return &s.ContainerPort },
}, {
	Key: ContainerPasswordKey, Title: "Container password", Help: "Its admin's password, made when it first starts.",
	Secret: true, keptIn: inSecrets, check: checkPassword, ForContainer: true,
	field: func(s *Settings) any { return &s.ContainerPassword },
}, {
	Key: "local-url", Title: "Local URL", Help: "For native-http: a server that this app did not start.", Group: "Other hosts",
	tidy:  tidyLocalURL,
	field: func(s *Settings) any { return &s.LocalURL },
}, {
	Key: "remote-url", Title: "Remote URL", Help: "A deployed server, on Render or anywhere.",
	tidy:  TidyURL,
	field: func(s *Settings) any { return &s.RemoteURL },
}, {
	Key: "remote-key", Title: "Remote key", Help: "Its API_KEY. It goes to that URL and no other.",
	Secret: true, keptIn: inSecrets, check: CheckKey,
	field: func(s *Settings) any { return &s.RemoteKey },
}, {
	Key: "codeengine-url", Title: "Code Engine URL", Help: "A server on IBM Code Engine.",
	tidy:  TidyURL,
	field: func(s *Settings) any { return &s.CodeEngineURL },
}, {
	Key: "codeengine-key", Title: "Code Engine key", Help: "Its API_KEY. It goes to that URL and no other.",
	Secret: true, keptIn: inSecrets, check: CheckKey,
	field: func(s *Settings) any { return &s.CodeEngineKey },
}, {
	Key: "registry-url", Title: "Registry URL", Help: "Where to search for servers. Empty is the official MCP Registry.",
	tidy:  tidyRegistryURL,
	field: func(s *Settings) any { return &s.RegistryURL },
}, {
	Key: "traffic-days", Title: "Days kept", Help: "Recorded traffic is deleted after this many days.", Group: "Traffic",
	field: func(s *Settings) any { return &s.TrafficDays },
}, {
	Key: "traffic-megabytes", Title: "Megabytes kept", Help: "Past this size, the oldest traffic is deleted.",
	field: func(s *Settings) any { return &s.TrafficMegabytes },
}, {
	Key: "theme", Title: "Theme", Help: "The window's colours.", Group: "This app",
	Choices: []string{"system", "light", "dark"},
	field:   func(s *Settings) any { return &s.Theme },
}, {
	Key: "start-at-login", Title: "Start at login", Help: "Open in the tray when you log in.",
	keptIn: inSystem,
	field:  func(s *Settings) any { return &s.StartAtLogin },
}, {
	Key: AdvancedPagesKey, Title: "Advanced pages", Help: "Show Remote config, Events and Browser.",
	field: func(s *Settings) any { return &s.AdvancedPages },
}, {
	Key: AutoConnectKey, Title: "Auto-connect", Help: "Add a missing stdio entry to the project's files.",
	field: func(s *Settings) any { return &s.AutoConnect },
}, {
	Key: BridgeTokenKey, Title: "Bridge token", Help: "What a client of the bridge sends over HTTP.",
	Secret: true, keptIn: inSecrets, check: CheckKey,
	field: func(s *Settings) any { return &s.BridgeToken },
}, {
	Key: WarnSplitStoreKey, Title: "Store warning", Help: "Say when chat reaches another store than the app.",
	field: func(s *Settings) any { return &s.WarnSplitStore },
}}
