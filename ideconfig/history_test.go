package ideconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestUndoAfterAnotherEditTakesBackOnlyOurs(t *testing.T) {
	t.Run("an added entry", func(t *testing.T) {
		b := benchWith(t, "cursor", "{\n  \"mcpServers\": {\n    \"theirs\": 1\n  }\n}\n")
		b.put(stdioServer)
		b.write(strings.Replace(b.text(), `"theirs": 1`, `"theirs": 2 // later`, 1))
		if b.undo().Outcome != EntryTakenBack {
			t.Error("the undo claims to be exact")
		}
		b.want("{\n  \"mcpServers\": {\n    \"theirs\": 2 // later\n  }\n}\n")
	})
	t.Run("an updated entry", func(t *testing.T) {
		const entry = `{"mcpServers": {"desk": {"type": "stdio", "command": "/old", "args": [], "timeout": %d}}}`
		b := benchWith(t, "cursor", fmt.Sprintf(entry, 1))
		b.put(stdioServer)
		b.write(strings.Replace(b.text(), `"timeout": 1`, `"timeout": 2`, 1))
		b.undo()
		b.want(fmt.Sprintf(entry, 2))
	})
}

func TestUndoRemovesWhatWeMade(t *testing.T) {
	b := newBench(t, t.TempDir(), "bob")
	b.put(stdioServer)
	b.undo()
	if _, err := os.Stat(filepath.Join(b.home, ".bob")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder is still there: %v", err)
	}
	if _, err := b.history.Undo(); !errors.Is(err, ErrNothingToUndo) {
		t.Errorf("a second undo: %v", err)
	}
}

func TestLinksAndPermissionsStay(t *testing.T) {
	b := benchWith(t, "cursor", "{}")
	dotfile := filepath.Join(b.home, "dotfile.json")
	check(t, errors.Join(os.Rename(b.file.Path, dotfile), os.Chmod(dotfile, 0o640), os.Symlink("../dotfile.json", b.file.Path)))
	for _, step := range []func(){func() { b.put(stdioServer) }, func() { b.undo() }} {
		before := b.text()
		step()
		target, linkErr := os.Readlink(b.file.Path)
		info, statErr := os.Stat(dotfile)
		check(t, errors.Join(linkErr, statErr))
		if target != "../dotfile.json" || info.Mode().Perm() != 0o640 || b.text() == before {
			t.Errorf("the link leads to %s, with mode %v and text %s", target, info.Mode(), b.text())
		}
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	b := benchWith(t, "cursor", "{}")
	check(t, os.Truncate(b.file.Path, maxFileBytes+1))
	if err := PlanPut(b.file, stdioServer).Err; err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestTheLastTwentyBackupsAreKeptPrivately(t *testing.T) {
	b := benchWith(t, "cursor", "{}")
	for i := range 25 {
		b.put(Server{Name: "desk", Command: fmt.Sprint("/version-", i)})
	}
	backups, err := filepath.Glob(filepath.Join(b.history.Dir, "*", "*mcp.json"))
	check(t, err)
	if len(backups) != 20 {
		t.Fatalf("%d backups", len(backups))
	}
	for _, backup := range backups {
		if info, err := os.Stat(backup); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", backup, info, err)
		}
	}
	for range 20 {
		b.undo()
	}
	if !strings.Contains(b.text(), `"/version-4"`) {
		t.Errorf("twenty steps back the file is %s", b.text())
	}
}

func TestClinesLockIsRespected(t *testing.T) {
	b := benchWith(t, "cline", "{}")
	lock := b.file.Path + ".lock"
	check(t, os.Mkdir(lock, 0o700))
	applied := make(chan *Change)
	go func() { applied <- b.apply(PlanPut(b.file, stdioServer)) }()
	select {
	case <-applied:
		t.Fatal("the edit did not wait for the lock")
	case <-time.After(200 * time.Millisecond):
	}
	check(t, os.Remove(lock))
	check(t, (<-applied).Err)
	if exists(lock) {
		t.Error("our own lock was left behind")
	}
}
