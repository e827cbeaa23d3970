package ideconfig

import (
	"math/rand/v2"
	"strings"
	"testing"

	"mcpdesk/runtime/redact"
)

func TestWhatIsMaskedAndWhatIsAKey(t *testing.T) {
	const key = "a1b2c3d4e5f6g7h8i9j0k1l2m3"
	for line, isKey := range map[string]bool{
		"x --api-key " + key:                   true,
		"x postgres://me:a/" + key + "@db/x":   true,
		"x --token ${K:-" + key + "}":          true,
		"x -e GITHUB_PAT=" + key:               true,
		"x ghp_" + key:                         true,
		"x postgres://me:" + key + "@db/x":     true,
		"x https://h/s/" + key + "/mcp":        true,
		"x https://h/mcp?profile=" + key:       true,
		"x --header X-Api-Key:" + key:          true,
		"x --header X-Tenant:" + key:           true,
		"x --header X-Tenant:support":          false,
		"x --token ${env:" + key + "}":         false,
		"x --ssh-key /home/me/" + key + ".pem": false,
	} {
		words := strings.Fields(line)
		if server := (Server{Command: words[0], Args: words[1:]}); strings.Contains(server.Summary(), key) || server.HasKeyInline() != isKey {
			t.Errorf("%s shows as %s, and is a key: %t", line, server.Summary(), server.HasKeyInline())
		}
	}
	const harmless = "npx -y @modelcontextprotocol/server-filesystem@2026.8.31 /home/me/keynote https://example.com/model-context-protocol-server/mcp http://host:8080/notes@2"
	if redact.Text(harmless) != harmless {
		t.Error(redact.Text(harmless))
	}
}

func commandOf(line string) Server {
	words := strings.Fields(line)
	return Server{Command: words[0], Args: words[1:]}
}

func TestPasswordsInACommandLineAreMasked(t *testing.T) {
	for line, want := range map[string]string{
		"x postgres://app:p@ssword@host/db":     "x postgres://***@host/db",
		"x postgres://app:p@ss/word@host/db":    "x postgres://***@host/db",
		"x redis://:hunter2@host":               "x redis://***@host",
		"x app:hunter2@tcp(host)/db":            "x app:***@tcp(host)/db",
		"x --dsn=app:hunter2@tcp(host:3306)/db": "x --dsn=app:***@tcp(host:3306)/db",
		"x app:hunter2@db.example.com/notes":    "x app:***@db.example.com/notes",
		"x scott/tiger@localhost":               "x scott/***@localhost",
		"x --user=admin:hunter2":                "x --user=***",
		"x --dbpass hunter2":                    "x --dbpass ***",
		"x -p hunter2":                          "x -p ***",
		"x -phunter2":                           "x -p***",
		"x --pass abc":                          "x --pass ***",
		"x -u app:hunter2":                      "x -u app:***",
		"x Server=db;Uid=app;Pwd=hunter2":       "x Server=db;Uid=app;Pwd=***",
		"x -e API_KEY_STAGING=abc":              "x -e API_KEY_STAGING=***",
		"npx -y notes -p hunter2":               "npx -y notes -p ***",
	} {
		if server := commandOf(line); server.Summary() != want || !server.HasKeyInline() {
			t.Errorf("%s shows as %s, and is a key: %t", line, server.Summary(), server.HasKeyInline())
		}
	}
}

func TestOnlyTheKeyInAScriptIsMasked(t *testing.T) {
	script := Server{Command: "sh", Args: []string{"-c", "exec /builds/a1b2c3d4e5f6a7/notes Zx81kQp0Lm3Vb7Nc"}}
	if got, want := script.Summary(), `sh -c "exec /builds/a1b2c3d4e5f6a7/notes ***"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOrdinaryCommandLinesAreShownWhole(t *testing.T) {
	for _, line := range []string{
		"npx -y -p @scope/notes@latest notes --port 8080 -port 1",
		"docker compose -p notes run --user=1000:1000 --bypass cache server",
		"uvx -p 3.12 awslabs.aws-documentation-mcp-server@latest",
		"docker run -i -p 127.0.0.1:8080:80 -u 1000:1000 notes:1.2@sha256:" + strings.Repeat("0a1b", 16),
		"uvx --from git+https://example.com/notes notes --token-file ./token -p /srv/notes",
		"deno run npm:notes@1.2.3 jsr:@scope/notes git@example.com:team/notes.git",
		"java -jar /tmp/build4x7k2p9q1z/NotesServerApplication.jar com.example.NotesServerApplication",
	} {
		if server := commandOf(line); server.HasKeyInline() || server.Summary() != line {
			t.Errorf("%s shows as %s", line, server.Summary())
		}
	}
}

func TestAVariableHoldsAKeyUnlessItPlainlyDoesNot(t *testing.T) {
	for variable, want := range map[string]bool{
		"DB_PASSWORD=hunter2":             true,
		"DB_PASSWORD=pa$word":             true,
		"PGPASSWORD=x":                    true,
		"SSHPASS=hunter3":                 true,
		"ADMINPW=hunter3":                 true,
		"PASSCODE=hunter3":                true,
		"DB_CREDS=a:hunter3":              true,
		"LOGIN=admin:hunter3":             true,
		"LOGIN=admin":                     false,
		"HF_TOKEN=${HF_TOKEN:-}":          false,
		"HF_TOKEN=${HF_TOKEN:-abc}":       true,
		"PIN=1234":                        true,
		"API_KEY_STAGING=abc":             true,
		"DSN=app:hunter2@tcp(host)/db":    true,
		"DB=postgres://app:p@ss@host/db":  true,
		"DB_PASSWORD=${DB_PASSWORD}":      false,
		"API_KEY=YOUR_API_KEY":            false,
		"USE_AUTH=true":                   false,
		"MAX_TOKENS=4096":                 false,
		"TOKEN_URL=https://example.com/t": false,
		"SSH_KEY=~/.ssh/id_ed25519":       false,
		"MODEL=text-embedding-3-small":    false,
		"REGION=us-east-1":                false,
		"DB=postgres://localhost/notes":   false,
	} {
		if name, value, _ := strings.Cut(variable, "="); redact.HoldsKey(name, value) != want {
			t.Errorf("%s holds a key: %t", variable, !want)
		}
	}
}

func TestRandomTextIsAKeyUnderAnyName(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{"0123456789abcdef", "abcdefghijklmnopqrstuvwxyz", "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ0123456789-_"} {
		for range 200 {
			key := make([]byte, 40)
			for i := range key {
				key[i] = alphabet[random.IntN(len(alphabet))]
			}
			server := commandOf("docker run -e SLACK_BOT=" + string(key) + " notes x" + string(key))
			if !redact.HoldsKey("SLACK_BOT", string(key)) || strings.Contains(server.Summary(), string(key[10:30])) {
				t.Fatalf("%s is missed: %s", key, server.Summary())
			}
		}
	}
}
