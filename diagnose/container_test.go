package diagnose

import (
	"strings"
	"testing"

	"mcpdesk/ideconfig"
)

func TestAContainersArgumentsAreReadAsTheEngineReadsThem(t *testing.T) {
	home := t.TempDir()
	inspector := inspector{host: ideconfig.Host{Home: home}}
	for line, want := range map[string]string{
		"docker run -i --rm image":                                        "",
		"docker run --rm -ti image":                                       causeContainerTTY,
		"podman --url unix:///x run --name n --interactive image":         "",
		"docker run -ie A=1 image":                                        "",
		"docker compose run server":                                       "",
		"docker mcp gateway run":                                          "",
		"npm run start":                                                   "",
		"docker run --rm image":                                           causeNoStdin,
		"docker run --rm image -i":                                        causeNoStdin,
		"docker run -eidle=1 --name -i image":                             causeNoStdin,
		`C:\bin\Docker.exe run --interactive=false image`:                 causeNoStdin,
		"docker run -i image ~/notes":                                     causeHostPath,
		"docker run -i -e STORE=~/t.db image":                             causeHostPath,
		"docker run -i -e FROM_ENTRY image":                               causeHostPath,
		"docker run -i image --root=/Users/ada/code":                      causeHostPath,
		`docker run -i image C:\Users\ada`:                                causeHostPath,
		"docker run -i -v ~:/work image ${workspaceFolder}":               causeHostPath,
		"docker run -i -v ~:/work --env-file ~/.env image /work /home/me": "",
		"docker run -i -v ~:~:ro image ~/notes":                           "",
		"docker run -i --mount type=bind,src=~,dst=~ image ~":             "",
	} {
		words := strings.Fields(strings.ReplaceAll(line, "~", home))
		entry := ideconfig.Entry{Server: ideconfig.Server{Command: words[0], Args: words[1:], Env: map[string]string{"FROM_ENTRY": home + "/t.db"}}}
		got := ""
		if check := inspector.checkContainerRun(entry); check != nil {
			got = check.Cause
		}
		if got != want {
			t.Errorf("%s: found %q, want %q", line, got, want)
		}
	}
}
