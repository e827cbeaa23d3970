package ideconfig

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestAFileThatIsBeingSavedIsWaitedFor(t *testing.T) {
	const (
		json = `{"mcpServers": {"theirs": {"command": "x", "args": ["kept"]}}}`
		toml = "[mcp_servers.theirs]\ncommand = 'x'\nargs = ['kept']\n"
	)
	for _, c := range []struct {
		name, editor, text string
		written            int // before the pause
		keepsOpen          bool
	}{
		{"emptied", "cursor", json, 0, true},
		{"emptied and closed", "cursor", json, 0, false},
		{"half written", "cursor", json, 20, true},
		{"half of a TOML file, which parses", "codex", toml, strings.Index(toml, "args"), true},
		{"half of a TOML file, closed", "codex", toml, strings.Index(toml, "args"), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := benchWith(t, c.editor, c.text)
			file, err := os.Create(b.file.Path)
			check(t, err)
			_, err = file.WriteString(c.text[:c.written])
			check(t, err)
			if !c.keepsOpen {
				file.Close()
			}
			applied := make(chan *Change)
			go func() { applied <- b.apply(PlanPut(b.file, stdioServer)) }()

			time.Sleep(150 * time.Millisecond)
			if !c.keepsOpen {
				file, err = os.OpenFile(b.file.Path, os.O_WRONLY|os.O_APPEND, 0)
				check(t, err)
			}
			_, err = file.WriteString(c.text[c.written:])
			check(t, err)
			file.Close()

			check(t, (<-applied).Err)
			theirs, _ := Read(b.file).Entry("theirs")
			if _, hasOurs := Read(b.file).Entry("desk"); !hasOurs || theirs.Summary() != "x kept" {
				t.Fatalf("the file is %s", b.text())
			}
			b.undo()
			b.want(c.text)
		})
	}
}

func TestNothingIsLostAgainstAProgramThatKeepsSaving(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says whether a file is open for writing")
	}
	t.Parallel()
	b := benchWith(t, "cursor", `{"saves": "", "mcpServers": {}}`)
	stop, saves := make(chan struct{}), make(chan int)
	go func() {
		for count := 0; ; count++ {
			select {
			case <-stop:
				saves <- count
				return
			case <-time.After(20 * time.Millisecond):
			}
			text, _ := os.ReadFile(b.file.Path) // a failure shows as a lost save
			_ = os.WriteFile(b.file.Path, bytes.Replace(text, []byte(`"saves": "`), []byte(`"saves": "+`), 1), 0o644)
		}
	}()
	var landed []string
	for i := range 12 {
		time.Sleep(25 * time.Millisecond)
		name := fmt.Sprint("server-", i)
		if b.apply(PlanPut(b.file, Server{Name: name, Command: "x"})).Err == nil {
			landed = append(landed, name)
		}
	}
	close(stop)
	if made := <-saves; strings.Count(b.text(), "+") != made || len(landed) == 0 {
		t.Errorf("after %d saves and %d edits, the file is %s", made, len(landed), b.text())
	}
	for _, name := range landed {
		if !holds(b.file, name) {
			t.Errorf("%s was reported as written, and is not there", name)
		}
	}
}

func TestEditsThatWerePlannedAtOnceAllLand(t *testing.T) {
	b := benchWith(t, "cursor", "{}")
	var changes []*Change
	for i := range 6 {
		changes = append(changes, PlanPut(b.file, Server{Name: fmt.Sprint("server-", i), Command: "x"}))
	}
	var applying sync.WaitGroup
	for _, change := range changes {
		applying.Go(func() { b.apply(change) })
	}
	applying.Wait()
	if entries := Read(b.file).Entries; len(entries) != 6 {
		t.Fatalf("the file is %s", b.text())
	}
	for _, change := range changes {
		check(t, change.Err)
		b.undo()
	}
	b.want("{}")
}

func TestAnEntryThatAppearedSinceThePlanIsLeftAlone(t *testing.T) {
	const theirs = `{"mcpServers": {"desk": {"command": "theirs"}}}`
	b := benchWith(t, "cursor", "{}")
	change := PlanPut(b.file, stdioServer)
	b.write(theirs)
	if err := b.apply(change).Err; err == nil || !strings.Contains(err.Error(), "another program changed it") {
		t.Errorf("got %v", err)
	}
	b.want(theirs)
	if last := b.history.Last(); last != "" {
		t.Errorf("the history holds %q", last)
	}
}

func TestTheNextEditClearsWhatAKilledOneLeft(t *testing.T) {
	b := benchWith(t, "cursor", "{}")
	folder := filepath.Dir(b.file.Path)
	for _, name := range []string{".tmp-mcp.json123", ".tmp-mcp.json123.replaced", ".tmp-mcp.json.mine"} {
		check(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	b.put(stdioServer)
	left, err := os.ReadDir(folder)
	check(t, err)
	if len(left) != 2 || left[0].Name() != ".tmp-mcp.json.mine" {
		t.Errorf("the folder holds %v", left)
	}
}

func TestAFileThatGetsAKeyIsMadePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	b := benchWith(t, "cursor", "{}")
	wantMode := func(want os.FileMode) {
		t.Helper()
		if info, err := os.Stat(b.file.Path); err != nil || info.Mode().Perm() != want {
			t.Fatalf("got %v and %v, want %v", info.Mode(), err, want)
		}
	}
	b.put(Server{Name: "plain", Command: "x", Env: map[string]string{"LOG_LEVEL": "debug"}})
	wantMode(0o644)
	if !b.put(Server{Name: "keyed", Command: "x", Env: map[string]string{"DB_PASSWORD": "hunter2"}}).MakesPrivate {
		t.Error("the change does not say so")
	}
	wantMode(0o600)
	b.undo()
	wantMode(0o644)
}

func TestUndoSaysWhenThereWasNothingToTakeBack(t *testing.T) {
	b := benchWith(t, "cursor", "{}")
	b.put(stdioServer)
	check(t, os.Remove(b.file.Path))
	if undone := b.undo(); undone.Outcome != FileGone || undone.Server != "desk" || exists(b.file.Path) {
		t.Errorf("got %+v", undone)
	}
	b.write("{}")
	b.put(stdioServer)
	b.write(`{"theirs": 1}`)
	if undone := b.undo(); undone.Outcome != NothingLeft {
		t.Errorf("got %+v", undone)
	}
}
