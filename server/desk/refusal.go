package desk

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Refusal is a failure that the caller may read and can act on. Any other error is the server's own.
type Refusal struct {
	Reason string
	Next   string
}

func (r *Refusal) Error() string { return r.Reason + " " + r.Next }

// Outage is a Refusal that is temporary: the database cannot be reached.
type Outage struct {
	Refusal
	RetryAfter time.Duration
	Cause      error // for the log alone, as it may name a host
}

func (o *Outage) Unwrap() error { return &o.Refusal }

// Refuse builds a Refusal from a next step and a formatted reason.
func Refuse(next, format string, args ...any) error {
	return &Refusal{Reason: fmt.Sprintf(format, args...), Next: next}
}

// Quote repeats a caller's value in a message, cut short so that a huge value makes no huge reply.
func Quote(value string) string {
	const most = 80
	if utf8.RuneCountInString(value) > most {
		return fmt.Sprintf("%.*q…", most, value)
	}
	return fmt.Sprintf("%q", value)
}

// RequiredText checks a text argument that must not be blank.
func RequiredText(name, value string, most int) error {
	if strings.TrimSpace(value) == "" {
		return Refuse("Call again with a "+name+".", "%s is required and cannot be blank.", name)
	}
	return OptionalText(name, value, most)
}

// OptionalText checks a text argument against its limit, in characters.
func OptionalText(name, value string, most int) error {
	if length := utf8.RuneCountInString(value); length > most {
		return Refuse("Shorten it and call again.", "%s has %d characters; the limit is %d.", name, length, most)
	}
	if strings.ContainsRune(value, 0) {
		return Refuse("Remove it and call again.", "%s holds a NUL character.", name)
	}
	return nil
}

// Within checks a number against its bounds.
func Within[N int | float64](name string, value, least, most N) error {
	if value < least || value > most {
		return Refuse("Call again within the limit.", "%s must be from %v to %v.", name, least, most)
	}
	return nil
}

// OneOf returns the choice that value names, whatever its case or surrounding spaces.
func OneOf[T ~string](name, value string, choices []T) (T, error) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(value), string(choice)) {
			return choice, nil
		}
		names[i] = string(choice)
	}
	return "", Refuse("Call again with one of those.", "Unknown %s %s. Valid: %s.", name, Quote(value), strings.Join(names, ", "))
}

// LookUp finds the row of a table that a caller named, or refuses with the valid names.
func LookUp[Row any](noun, name string, table []Row, nameOf func(Row) string) (row Row, err error) {
	names := make([]string, len(table))
	for i, row := range table {
		names[i] = nameOf(row)
	}
	name, err = OneOf(noun, name, names)
	if err != nil {
		return row, err
	}
	return table[slices.Index(names, name)], nil
}
