//go:build linux

package e2e

import (
	"archive/zip"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
)

// lendCodeServer goes around conda-forge's launcher, which keeps every user's extensions in its own folder.
func (s *sandbox) lendCodeServer() {
	launcher := must[string](s.t)(filepath.Abs(".tools/code-server/bin/code-server"))
	if !isFile(launcher) {
		launcher = need(s.t, "code-server")
	}
	if entry := filepath.Join(launcher, "../../share/code-server/out/node/entry.js"); isFile(entry) {
		launcher = filepath.Join(launcher, "../node") + " " + entry
	}
	check(s.t, os.WriteFile(s.bin+"/code-server", []byte("#!/bin/sh\nPATH=/usr/bin:/bin exec "+launcher+` "$@"`), 0o755))
}

// installExtension packs a folder, and has code-server install it.
func (s *sandbox) installExtension(folder string, flags ...string) {
	staging := s.t.TempDir()
	check(s.t, os.CopyFS(filepath.Join(staging, "extension"), os.DirFS(folder)))
	file := must[*os.File](s.t)(os.Create(s.path("packed.vsix")))
	packed := zip.NewWriter(file)
	check(s.t, errors.Join(packed.AddFS(os.DirFS(staging)), packed.Close(), file.Close()))
	must[[]byte](s.t)(s.command(s.bin+"/code-server", append(flags, "--install-extension", file.Name())...).Output())
}

// openCodeServer starts the editor, and opens a window of it in Chromium.
func (s *sandbox) openCodeServer(page string, flags ...string) (_ *browser, kill func()) {
	address := "127.0.0.1:" + freePort(s.t)
	flags = slices.Concat(flags, []string{"--auth", "none", "--bind-addr", address, "--disable-telemetry", "--disable-update-check"})
	editor := s.command(s.bin+"/code-server", flags...)
	editor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(s.t, editor.Start())
	kill = sync.OnceFunc(func() {
		_ = syscall.Kill(-editor.Process.Pid, syscall.SIGKILL) // it may have ended by itself
		_ = editor.Wait()
	})
	s.t.Cleanup(kill)
	eventually(s.t, "the editor to listen", func() bool {
		response, err := http.Get("http://" + address + "/healthz")
		return err == nil && response.Body.Close() == nil
	})
	b := newBrowser(s.t, "http://"+address)
	b.tolerant = true
	b.open(page)
	return b, kill
}
