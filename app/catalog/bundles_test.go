package catalog_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"mcpdesk/app/catalog"
	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
)

const manifest = "\ufeff" + `{"name": "notes-mcp", "version": "1.0.0", "server": {"type": "binary", "entry_point": "bin/notes", "mcp_config": {
	"command": "bin/notes", "args": ["${user_config.folders}", "--log", "${user_config.log}", "${__dirname}/data"],
	"env": {"TOKEN": "${user_config.token}", "WIDE": "${user_config.wide}"}}},
	"user_config": {"folders": {"type": "directory", "multiple": true, "default": ["${HOME}/a", "/b"]}, "log": {"type": "file"},
		"token": {"type": "string", "required": true, "sensitive": true}, "wide": {"type": "boolean", "default": false}}}`

// zipped is a bundle with one more file, whose header change may alter.
func zipped(t *testing.T, manifest string, change func(*zip.FileHeader)) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range map[string]string{"manifest.json": manifest, `bin\notes`: "#!/bin/sh\n"} {
		file, _ := archive.Create(name) // Close reports any fault
		fmt.Fprint(file, text)
	}
	header := &zip.FileHeader{Name: "data/empty"}
	change(header)
	_, _ = archive.CreateRaw(header) // so does it here
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func unchanged(*zip.FileHeader) {}

func hashOf(data string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(data))) }

var withToken = catalog.Installation{Values: map[string]string{"token": "opensesame"}}

func TestABundlesNameLosesItsAccentsAndLineBreaks(t *testing.T) {
	s := newShopper(t)
	s.Write("notes.mcpb", zipped(t, strings.Replace(manifest, "notes-mcp", `Crème\n  brûlée`, 1), unchanged))
	offer, err := s.Catalog.Find(t.Context(), catalog.Source{Text: "~/notes.mcpb"})
	s.Check(err)
	if offer.Name != "creme-brulee" || offer.Origin != "the bundle Crème brûlée 1.0.0" {
		t.Errorf("got %q from %q", offer.Name, offer.Origin)
	}
}

func TestABundleIsUnpackedOnlyOnceItIsAgreedTo(t *testing.T) {
	s, data := newShopper(t), zipped(t, manifest, unchanged)
	s.Write("notes.MCPB", data)
	source, wanted := catalog.Source{Text: "~/notes.MCPB", SHA256: strings.ToUpper(hashOf(data))}, withToken
	var err error
	wanted.Offer, err = s.Catalog.Find(t.Context(), source)
	s.Check(err)
	edit, err := s.Catalog.PlanInstall(t.Context(), wanted)
	s.Check(err)
	_, declined := s.Edits.Apply(edit, false)
	if _, err := os.Stat(s.Home.Path("bundles")); declined == nil || err == nil || strings.Contains(fmt.Sprint(edit.Preview()), "not found") {
		t.Fatalf("without consent: %v, %v, %+v", declined, err, edit.Preview())
	}

	_, err = s.install(source, withToken)
	s.Check(err)
	folder := s.Home.Path("bundles", "notes-"+hashOf(data)[:12])
	if got, want := s.notesEntry(), fmt.Sprintf("%s/bin/notes %s /b %[1]s/data map[TOKEN:opensesame WIDE:false]", folder, s.Path("a")); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
	if info, err := os.Stat(folder + "/bin/notes"); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the program: %v, %v", info, err)
	}
}

func TestABadBundleIsRefusedAndLeavesNothing(t *testing.T) {
	named := func(name string) string { return zipped(t, manifest, func(h *zip.FileHeader) { h.Name = name }) }
	for _, c := range []struct{ reason, data, hash string }{
		{"should be 00", zipped(t, manifest, unchanged), strings.Repeat("0", 64)},
		{reason: "not a zip", data: "<html>"},
		{reason: "leads out", data: named("../outside")},
		{reason: "leads out", data: named(`data\..\..\outside`)},
		{reason: "leads out", data: named("/outside")},
		{reason: "leads out", data: named("C:/outside")},
		{reason: "exists", data: named("bin/notes")},
		{reason: "is a link", data: zipped(t, manifest, func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink | 0o777) })},
		{reason: "would unpack to more", data: zipped(t, manifest, func(h *zip.FileHeader) { h.UncompressedSize64 = 3 << 30 })},
		{reason: "cannot be read", data: zipped(t, "{", unchanged)},
		{reason: "only for aix", data: zipped(t, `{"compatibility": {"platforms": ["aix"]}}`, unchanged)},
		{reason: "does not declare", data: zipped(t, strings.Replace(manifest, "${__dirname}", "${env:SECRET}", 1), unchanged)},
	} {
		s := newShopper(t)
		s.Write("notes.mcpb", c.data)
		_, err := s.install(catalog.Source{Text: s.Path("notes.mcpb"), SHA256: c.hash}, withToken)
		left, _ := os.ReadDir(s.Home.Path("bundles")) // there may be no such folder
		if err == nil || !strings.Contains(err.Error(), c.reason) || len(left) > 0 || s.Read(apptest.CursorFile) != "{}" {
			t.Errorf("want %q: got %v, and %v is left", c.reason, err, left)
		}
	}
}

func TestARegistrysBundleIsCheckedAndUpdated(t *testing.T) {
	s := newShopper(t)
	files := map[string]string{"/1.0.0": zipped(t, manifest, unchanged), "/1.1.0": zipped(t, strings.Replace(manifest, "1.0.0", "1.1.0", 1), unchanged)}
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, files[r.URL.Path]) }))
	defer web.Close()
	publish := func(version, data string) {
		s.Publish("x/notes", "active", pack("mcpb", web.URL+"/"+version, version, `"fileSha256": "`+hashOf(data)+`"`))
	}
	publish("1.0.0", "another file")
	if _, err := s.install(catalog.Source{Text: "x/notes"}, withToken); err == nil || !strings.Contains(err.Error(), "has been replaced") {
		t.Errorf("got %v", err)
	}
	publish("1.0.0", files["/1.0.0"])
	_, err := s.install(catalog.Source{Text: "x/notes"}, withToken)
	s.Check(err)
	before := s.notesEntry()

	publish("1.1.0", files["/1.1.0"])
	s.Apply(s.Catalog.PlanUpdate(t.Context(), edits.Scope{}, "notes", catalog.Refreshing{}))
	after := s.notesEntry()
	if _, err := os.Stat(strings.Fields(after)[0]); err != nil || after != strings.ReplaceAll(before, hashOf(files["/1.0.0"])[:12], hashOf(files["/1.1.0"])[:12]) {
		t.Errorf("%v: it was %s, and is %s", err, before, after)
	}
}
