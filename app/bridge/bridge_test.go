package bridge_test

import (
	"slices"
	"testing"

	"mcpdesk/app/bridge"
	"mcpdesk/app/internal/apptest"
)

func TestConsentToAProjectsServerIsNoneToAnotherProjects(t *testing.T) {
	user := apptest.NewUser(t)
	notesIn := func(project string) bridge.Provider {
		user.Write(project+"/"+apptest.CursorFile, `{"mcpServers": {"notes": {"command": "notes"}}}`)
		providers, err := user.Providers.List(user.Path(project))
		user.Check(err)
		if len(providers.All) != 1 {
			t.Fatalf("got %+v", providers)
		}
		return providers.All[0]
	}
	user.Check(user.Providers.Allow(notesIn("mine"), true))
	if !notesIn("mine").Allowed || notesIn("clone").Allowed {
		t.Error("only the project that was allowed may be")
	}
}

func TestOnlyAServerThatCanBeUsedIsAProvider(t *testing.T) {
	user := apptest.NewUser(t)
	user.Write(apptest.CursorFile, `{"mcpServers": {"sound": {"command": "a"}, "empty": {}, "disguised": {"command": "/bin/mcpdesk", "args": ["bridge"]}}}`)
	user.Write(apptest.GeminiFile, `{"mcp": {"excluded": ["off"]}, "mcpServers": {"off": {"command": "a"}, "sound": {"command": "a"}}}`)
	providers, err := user.Providers.List("")
	user.Check(err)
	if len(providers.All) != 1 || !slices.Equal(providers.All[0].Editors, []string{"Cursor", "Gemini CLI"}) {
		t.Errorf("got %+v", providers.All)
	}
}
