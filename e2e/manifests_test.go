//go:build linux

package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

type scoopManifest struct {
	Version      string
	Homepage     string
	Architecture map[string]struct{ URL, Hash string }
}

func TestTheHomebrewFormulaAndTheScoopManifest(t *testing.T) {
	t.Parallel()
	const homepage = "https://example.invalid/ada/mcpdesk"
	const downloads = homepage + "/releases/download/v1.2.0/"
	const forScoop = "mcpdesk-1.2.0-windows-amd64.zip"
	forHomebrew := []string{"mcpdesk-1.2.0-macos.zip", "mcpdesk-linux-amd64", "mcpdesk-linux-arm64"}
	dist := t.TempDir()
	// Each stand-in for a package holds its own name.
	for _, name := range append(forHomebrew, forScoop) {
		check(t, os.WriteFile(filepath.Join(dist, name), []byte(name), 0o644))
	}
	hashOf := func(name string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(name))) }
	variables := []string{"DIST=" + dist, "VERSION=1.2.0", "RELEASES=" + homepage + "/releases"}
	inCheckout(t, "scripts/package manifests", variables...)

	var scoop scoopManifest
	check(t, json.Unmarshal([]byte(readFile(t, filepath.Join(dist, "mcpdesk.json"))), &scoop))
	zip := scoop.Architecture["64bit"]
	if scoop.Version != "1.2.0" || scoop.Homepage != homepage || zip.URL != downloads+forScoop || zip.Hash != hashOf(forScoop) {
		t.Errorf("the Scoop manifest is %+v", scoop)
	}

	formula := filepath.Join(dist, "mcpdesk.rb")
	for _, name := range forHomebrew {
		download := regexp.MustCompile(regexp.QuoteMeta(downloads+name) + `"\s+sha256 "` + hashOf(name) + `"`)
		if !download.MatchString(readFile(t, formula)) {
			t.Errorf("the formula lacks %s or its checksum:\n%s", name, readFile(t, formula))
		}
	}
	if _, err := exec.LookPath("ruby"); err == nil {
		wantIn(t, inCheckout(t, "ruby -c "+formula), "Syntax OK")
	}

	wantIn(t, inCheckout(t, "! RELEASES= scripts/package manifests", variables...), "need RELEASES")
	wantIn(t, inCheckout(t, "! VERSION=1.3.0 scripts/package manifests", variables...), "mcpdesk-1.3.0-macos.zip")
}
