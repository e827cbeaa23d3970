package servers

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mcpdesk/ideconfig"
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

// BlameUnreadFile gives the likely cause of an ErrNotRegistered, where there is one. Any other err stays as it is.
func BlameUnreadFile(err error, configs []ideconfig.Config, name string) error {
	if !errors.Is(err, ErrNotRegistered) {
		return err
	}
	unread := unreadMentioning(configs, name)
	if len(unread) == 0 {
		return err
	}
	return fmt.Errorf("%w named %q, unless it is in this file: %w", ErrNotRegistered, name, unread[0].Err)
}

// unreadMentioning gives a failed change for each file that cannot be read, and may have the server.
func unreadMentioning(configs []ideconfig.Config, name string) (failed []*ideconfig.Change) {
	for _, config := range configs {
		if config.Err == nil {
			continue
		}
		if text, err := os.ReadFile(config.File.Path); err != nil || bytes.Contains(text, []byte(name)) {
			failed = append(failed, &ideconfig.Change{File: config.File, Name: name, Err: config.Err})
		}
	}
	return failed
}
