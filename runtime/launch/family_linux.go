package launch

import (
	"bytes"
	"fmt"
	"iter"
	"os"
	"strconv"
	"syscall"
)

// family is the processes that a server has started, including those that have left its process group.
type family struct {
	mark  []byte
	known []*os.Process // held by descriptor, so that a reused id is never hit
}

func familyOf(server *os.Process, mark string) family {
	if mark == "" {
		return family{}
	}
	return family{mark: []byte(mark + "\x00"), known: Descendants(server)}
}

// Descendants are the processes that a server has started, and those that they have started in turn.
func Descendants(server *os.Process) (found []*os.Process) {
	if server.Signal(syscall.Signal(0)) != nil {
		return nil // it has left, and its id may be another's
	}
	children := map[int][]int{}
	for id, stat := range processes("stat") {
		var state string
		var parent int
		if _, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent); err == nil {
			children[parent] = append(children[parent], id)
		}
	}
	queue := children[server.Pid]
	for len(queue) > 0 {
		id := queue[0]
		found = append(found, hold(id))
		queue = append(queue[1:], children[id]...)
	}
	return found
}

// kill ends the known ones, and the orphans that carry the mark.
func (f family) kill() {
	const rounds = 10 // one of them may start another just before it ends
	for round := 0; f.mark != nil && round < rounds; round++ {
		found := f.marked()
		if round == 0 {
			found = append(found, f.known...)
		}
		for _, process := range found {
			_ = process.Kill() // fails when it has left already
			_ = process.Release()
		}
		if len(found) == 0 {
			return
		}
	}
}

func (f family) marked() (found []*os.Process) {
	for id, environment := range processes("environ") {
		if bytes.Contains(environment, f.mark) {
			found = append(found, hold(id))
		}
	}
	return found
}

func hold(id int) *os.Process {
	process, _ := os.FindProcess(id) // it cannot fail on Linux
	return process
}

// processes yields one file of each process that lets us read it.
func processes(file string) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		folders, _ := os.ReadDir("/proc") // without it, the process group must do
		for _, folder := range folders {
			id, notProcess := strconv.Atoi(folder.Name())
			if notProcess != nil {
				continue
			}
			if data, err := os.ReadFile("/proc/" + folder.Name() + "/" + file); err == nil && !yield(id, data) {
				return
			}
		}
	}
}
