package proxy

import (
	"bytes"
	"encoding/json"
	"slices"
)

// span is a JSON value in a line. Edits go by spans, so that every other byte of the line stays.
type span struct {
	line       []byte
	name       string // of an object's member
	start, end int
}

// valueIn is the line without its byte order mark and the space around it.
func valueIn(line []byte) span {
	value := bytes.TrimLeft(line, "\ufeff \t\r\n")
	start := len(line) - len(value)
	return span{line: line, start: start, end: start + len(bytes.TrimSpace(value))}
}

func (s span) raw() json.RawMessage { return s.line[s.start:s.end] }

func (s span) isList() bool { return bytes.HasPrefix(s.raw(), []byte("[")) }

// text is empty unless the value is a string.
func (s span) text() (text string) {
	_ = json.Unmarshal(s.raw(), &text) // the other side judges the message
	return text
}

// parts are the members of an object, or the items of a list. Anything else has none.
func (s span) parts() (parts spans) {
	decoder := json.NewDecoder(bytes.NewReader(s.raw()))
	opening, _ := decoder.Token() // what is not JSON opens nothing
	if _, isContainer := opening.(json.Delim); !isContainer {
		return nil
	}
	for decoder.More() {
		part := span{line: s.line}
		if !s.isList() {
			name, _ := decoder.Token() // the value then fails too
			part.name, _ = name.(string)
		}
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return nil
		}
		part.end = s.start + int(decoder.InputOffset())
		part.start = part.end - len(value)
		parts = append(parts, part)
	}
	return parts
}

// messages are those of a batch, or else the value itself.
func (s span) messages() spans {
	if s.isList() {
		return s.parts()
	}
	return spans{s}
}

type spans []span

// named finds a member as JavaScript would: by its exact name, and the last of several.
func (all spans) named(name string) span {
	for _, member := range slices.Backward(all) {
		if member.name == name {
			return member
		}
	}
	return span{}
}

// cutsFor are the stretches to take out of a list, commas included, to remove the unwanted items.
func (all spans) cutsFor(isUnwanted func(span) bool) (cuts spans) {
	hasKeptOne := false
	for i, item := range all {
		switch {
		case !isUnwanted(item):
			hasKeptOne = true
			continue
		case hasKeptOne:
			item.start = all[i-1].end
		case i+1 < len(all):
			item.end = all[i+1].start
		}
		cuts = append(cuts, item)
	}
	return cuts
}

// without takes cuts in the order of the line.
func without(line []byte, cuts spans) []byte {
	if len(cuts) == 0 {
		return line
	}
	var kept []byte
	from := 0
	for _, cut := range cuts {
		kept = append(kept, line[from:cut.start]...)
		from = cut.end
	}
	return append(kept, line[from:]...)
}
