package servers

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNotRegistered is for a name that no file has.
var ErrNotRegistered = errors.New("no editor has a server")

// IndexOfName finds a typed name among the known ones.
// It forgives another letter case and stray spaces, unless that leaves a choice.
func IndexOfName(known []string, typed string) (int, error) {
	if exact := slices.Index(known, typed); exact >= 0 {
		return exact, nil
	}
	var alike []int
	for i, name := range known {
		if strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(typed)) {
			alike = append(alike, i)
		}
	}
	switch len(alike) {
	case 0:
		return 0, fmt.Errorf("%w named %q: see `mcpdesk servers`, or pass --project for a project's own", ErrNotRegistered, typed)
	case 1:
		return alike[0], nil
	}
	return 0, fmt.Errorf("%w named %q: type %q or %q exactly", ErrNotRegistered, typed, known[alike[0]], known[alike[1]])
}

// Named gives the server that a typed name means.
func Named(all []Server, typed string) (Server, error) {
	known := make([]string, len(all))
	for i, server := range all {
		known[i] = server.Name
	}
	at, err := IndexOfName(known, typed)
	if err != nil {
		return Server{}, err
	}
	return all[at], nil
}

// Spellings gives typed names as editors' files have them. A name that none has stays as it was typed.
func Spellings(all []Server, typed ...string) []string {
	names := slices.Clone(typed)
	for i, name := range typed {
		if server, err := Named(all, name); err == nil {
			names[i] = server.Name
		}
	}
	return names
}
