//go:build linux

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"mcpdesk/assets"
)

// inCheckout runs a shell line, with the test's own environment.
func inCheckout(t testing.TB, line string, variables ...string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", line)
	command.Env = append(os.Environ(), variables...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

// overlay lets an isolated test write to the system's folders, with nothing left afterwards.
func overlay(t testing.TB, folders ...string) {
	for i, folder := range folders {
		upper, work := fmt.Sprint("/run/upper", i), fmt.Sprint("/run/work", i)
		check(t, os.Mkdir(upper, 0o755))
		check(t, os.Mkdir(work, 0o755))
		check(t, syscall.Mount("overlay", folder, "overlay", 0, "lowerdir="+folder+",upperdir="+upper+",workdir="+work))
	}
}

// feedAddress is built into the packages. The test that asks it has a network of its own, so the port is free.
const feedAddress = "127.0.0.1:8799"

func serveReleaseFeed(t *testing.T) {
	listener := must[net.Listener](t)(net.Listen("tcp", feedAddress))
	t.Cleanup(func() { listener.Close() })
	latest := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"tag_name": "v99.0.0", "html_url": "https://example.invalid/v99.0.0"}`)
	})
	go func() { _ = http.Serve(listener, latest) }() // it ends with the listener
}

func TestTheLinuxPackages(t *testing.T) {
	t.Parallel()
	dist := filepath.Join(buildFolder, "dist")
	need(t, "dpkg")
	if os.Getenv(isolatedVariable) == "" {
		need(t, "nfpm")
		inCheckout(t, `scripts/package linux checksums; cd "$DIST"; sha256sum --check SHA256SUMS`,
			"DIST="+dist, "RELEASE_FEED=http://"+feedAddress)
		inCheckout(t, need(t, "lintian")+` --fail-on error "$DIST"/*.deb`, "DIST="+dist)
	}
	if !isolated(t) {
		return
	}
	e := newEngine(t, "docker")
	overlay(t, "/usr", "/var/lib/dpkg", "/var/log", "/var/cache")
	inCheckout(t, `dpkg --install "$DIST"/mcpdesk_*.deb
		desktop-file-validate /usr/share/applications/app.mcpdesk.desktop
		ls /usr/share/icons/hicolor/*/apps/app.mcpdesk.* /usr/share/zsh/vendor-completions/_mcpdesk /usr/share/fish/vendor_completions.d/mcpdesk.fish
		bash -ec '. /usr/share/bash-completion/completions/mcpdesk; complete -p mcpdesk'
		grep -q 'MIT License' /usr/share/doc/mcpdesk/copyright
		grep -q '===== fyne.io/fyne/v2' /usr/share/doc/mcpdesk/THIRD-PARTY.txt
		mkdir -p /run/local /run/guest
		tar -xzf "$DIST"/*.tar.gz -C /run/local --strip-components 1
		zgrep -q '^.SS mcpdesk diagnose' /usr/share/man/man1/mcpdesk.1.gz
		cmp /usr/share/man/man1/mcpdesk.1.gz /run/local/share/man/man1/mcpdesk.1.gz`, "DIST="+dist)
	check(t, syscall.Mount("tmpfs", must[string](t)(os.Getwd()), "tmpfs", 0, "")) // the checkout is gone

	const guest, mine = 65534, "{\r\n\t// mine\r\n\t\"mcpServers\": {}\r\n}"
	s := &sandbox{
		t: t, program: "/usr/bin/mcpdesk", home: "/run/guest", user: &syscall.Credential{Uid: guest, Gid: guest},
		env: []string{"HOME=/run/guest", "PATH=/usr/bin"},
	}
	s.installEditors()
	s.write(cursorFile, mine)
	inCheckout(t, fmt.Sprintf("chown -R %[1]d:%[1]d /run/guest; chgrp %[1]d %s", guest, e.socket))
	wantIn(t, s.run("--version"), "mcpdesk version "+assets.Version+"\nstatic build for linux/"+runtime.GOARCH)
	s.wantFailure("there is no display") // only the window's program looks for one
	serveReleaseFeed(t)
	wantIn(t, s.run("version", "--check"), "You have "+assets.Version+".\nDownload it from https://example.invalid/v99.0.0")
	wantIn(t, s.run("version", "--check", "--json"), `"newer": true`)

	s.program = "/usr/lib/mcpdesk/mcpdesk-window"
	wantIn(t, s.run("--version"), "desktop build")
	s.run("register", "--mode", "stdio")
	wantIn(t, s.read(cursorFile), `"/usr/bin/mcpdesk"`)
	s.run("unregister")

	for _, way := range []struct {
		program, mode string
		start         []string
	}{
		{"/usr/bin/mcpdesk", "stdio", []string{"start"}},
		{"/usr/bin/mcpdesk", "container-http", []string{"start", "--container"}},
		{"/usr/bin/mcpdesk", "container-stdio", []string{"start", "--container"}},
		{"/run/local/bin/mcpdesk", "container-http", []string{"start", "--container"}},
	} {
		s.program = way.program
		s.run(way.start...)
		s.run("register", "--mode", way.mode)
		if way.mode == "stdio" {
			wantIn(t, s.read(cursorFile), `"/usr/bin/mcpdesk"`)
		}
		if causes, report := s.diagnosed(); causes != "" || !strings.Contains(report, "It answered over") {
			t.Errorf("%v: found %q in %s", way, causes, report)
		}
		wantIn(t, s.run("crud"), "passed")
		wantIn(t, s.run("prompts", "1"), "describe_server")
		s.run("unregister")
		s.run(append([]string{"stop"}, way.start[1:]...)...)
	}

	left := inCheckout(t, `dpkg --purge mcpdesk >/dev/null
		cd /run/guest
		rm -r .config/mcpdesk
		find . -type f
		find /usr/bin /usr/lib /usr/share -maxdepth 4 -name '*mcpdesk*'`)
	if left != "./"+cursorFile+"\n" || s.read(cursorFile) != mine {
		t.Errorf("left behind:\n%s%s", left, s.read(cursorFile))
	}
}

func TestABuildWithNoFeedOffersNoCheck(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	wantIn(t, s.run("version"), s.run("--version"))
	_, remark, _ := s.try("version", "--check")
	wantIn(t, remark, "--check")
	wantIn(t, remark, "See `mcpdesk version --help`")
}

func TestGoInstall(t *testing.T) {
	t.Parallel()
	desktopBuild(t) // so that the two do not compile the same at once
	folder := t.TempDir()
	wantIn(t, inCheckout(t, `go install . && "$GOBIN/mcpdesk" --version`, "GOBIN="+folder), "mcpdesk version "+assets.Version+"\ndesktop build")
}

func TestTheReleaseWorkflow(t *testing.T) {
	t.Parallel()
	inCheckout(t, need(t, "actionlint")+" .github/workflows/release.yml")
}
