//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")

// reader is somebody with a desktop, five editors and the checkout, who types what a page shows.
type reader struct {
	*desktop
	checkout string
}

// newReader must be isolated, as the pages use the usual ports.
func newReader(t *testing.T) reader {
	r := reader{newDesktop(t), must[string](t)(os.Getwd())}
	r.installEditors()
	check(t, os.RemoveAll(r.path(".config/mcpdesk")))
	check(t, os.Symlink(fromNPM(t, ""), r.path("node_modules"))) // where npx finds a server with no network
	r.env = append(r.env, "PATH="+r.path("go/bin")+":"+os.Getenv("PATH"), "GOBIN="+r.path("go/bin"), "npm_config_offline=true", "CHECKOUT="+r.checkout)
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		r.env = append(r.env, name+"="+strings.TrimSpace(inCheckout(t, "go env "+name)))
	}
	r.env = append(r.env, "GOFLAGS=-buildvcs=false") // Git may not trust the checkout under another HOME
	return r
}

// follow runs each block of a page, and returns all that they printed.
func (r reader) follow(page string) string {
	r.t.Helper()
	output := must[*os.File](r.t)(os.Create(filepath.Join(r.t.TempDir(), "output"))) // a pipe would be held open by the clipboard's owner
	defer output.Close()
	for _, block := range shellBlock.FindAllStringSubmatch(readFile(r.t, page), -1) {
		lines := strings.NewReplacer(
			"make run", `make -C "$CHECKOUT" run`, "go install", `go install -C "$CHECKOUT"`,
			"make test", `make -C "$CHECKOUT" --dry-run test`, // which is what runs this
		).Replace(block[1])
		typed := r.command(need(r.t, "bash"), "-exc", lines)
		typed.Stdout, typed.Stderr = output, output
		check(r.t, typed.Start())
		if strings.Contains(block[1], "make run") {
			r.awaitBuiltWindow()
			r.press("ctrl+q")
		}
		if err := typed.Wait(); err != nil {
			r.t.Fatalf("%s: %v\n%s", page, err, readFile(r.t, output.Name()))
		}
	}
	return readFile(r.t, output.Name())
}

func (r reader) awaitBuiltWindow() {
	r.tool("timeout", "600", need(r.t, "xdotool"), "search", "--sync", "--onlyvisible", "--name", "^MCP Desk$")
	r.awaitWindow(true)
}

func TestTheManualsCommands(t *testing.T) {
	t.Parallel()
	if !isolated(t) {
		return
	}
	r := newReader(t)
	for _, page := range []struct {
		path  string
		shows []string
	}{
		{"docs/getting-started.md", []string{"desktop build", "would be added", "No problems found", `"entities"`, "Cline: memory removed"}},
		{"README.md", []string{"go test -race", "memory added", "No problems found", `"entities"`}},
		{"docs/demo.md", []string{"The CRUD test passed", "[zero-tools]", "no customer will see a reply", `"filters"`, "[container-host-path]"}},
		{"docs/ci.md", []string{"It answered over stdio", "passed"}},
		{"docs/install.md", []string{"Cursor: removed", "No editor has the companion", "The server is stopped"}},
	} {
		_ = os.Remove(r.path("suite.yaml")) // each page starts its own
		printed := r.follow(page.path)
		if strings.Contains(r.read("suite.yaml"), r.home) {
			t.Errorf("%s saves a suite that runs only here:\n%s", page.path, r.read("suite.yaml"))
		}
		for _, text := range page.shows {
			wantIn(t, printed, text)
		}
	}
}

func TestTheManualsLinks(t *testing.T) {
	t.Parallel()
	link := regexp.MustCompile(`\]\(([^):#]*)(#[^)]*)?\)`)
	notInAnchor := regexp.MustCompile(`[^a-z0-9 -]`)
	for _, page := range append(must[[]string](t)(filepath.Glob("docs/*.md")), "README.md") {
		if page != "README.md" {
			wantIn(t, readFile(t, "README.md"), "("+page+")")
		}
		for _, found := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			anchors := []string{""}
			for line := range strings.Lines(readFile(t, target)) {
				if _, heading, isHeading := strings.Cut(line, "## "); isHeading {
					anchors = append(anchors, "#"+strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
				}
			}
			if !slices.Contains(anchors, found[2]) {
				t.Errorf("%s links to %s%s, which has no such heading", page, found[1], found[2])
			}
		}
	}
}

func TestEveryHelpIsPlain(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	subcommand := regexp.MustCompile(`(?m)^  ([a-z]+) +[A-Z][a-z]`)
	goType := regexp.MustCompile(`--[a-z-]+ (string|strings|stringArray|duration|u?int\d*|float64) `)
	pages := 0
	queue := [][]string{nil} // the commands still to read, starting with the root
	for len(queue) > 0 {
		command := queue[0]
		queue = queue[1:]
		pages++
		help, name := s.run(append(command, "--help")...), fmt.Sprint(command)
		for line := range strings.Lines(help) {
			if len([]rune(line)) > 112 || goType.MatchString(line) {
				t.Errorf("%s: too long, or a value has no name: %s", name, line)
			}
		}
		_, commands, _ := strings.Cut(help, "\nUsage:")
		for _, found := range subcommand.FindAllStringSubmatch(commands, -1) {
			if found[1] != "help" && found[1] != "completion" {
				queue = append(queue, slices.Concat(command, found[1:]))
			}
		}
	}
	if pages < 60 {
		t.Errorf("only %d pages were read", pages)
	}
}
