// Package auth decides who a caller is, and what that caller may do.
package auth

import (
	"slices"

	"mcpdesk/server/desk"
)

// Scope is a right that a key or a user holds.
type Scope string

// The scopes. Write and PII each include Read, and Admin includes all.
const (
	Read  Scope = "read"
	Write Scope = "write"
	PII   Scope = "pii"
	Admin Scope = "admin"
)

// Scopes lists every Scope.
var Scopes = []Scope{Read, Write, PII, Admin}

// ParseScopes checks a list that names at least one scope, and puts it in the usual order.
func ParseScopes[Name ~string](names []Name) ([]Scope, error) {
	if len(names) == 0 {
		return nil, desk.Refuse("Give some of read, write, pii and admin.", "scopes is required and cannot be empty.")
	}
	named := map[Scope]bool{}
	for _, name := range names {
		scope, err := desk.OneOf("scope", string(name), Scopes)
		if err != nil {
			return nil, err
		}
		named[scope] = true
	}
	return slices.DeleteFunc(slices.Clone(Scopes), func(scope Scope) bool { return !named[scope] }), nil
}

// Mode says which calls need a credential.
type Mode string

// The modes. Admin tools need a credential in all three.
const (
	ModeOff   Mode = "off"
	ModeWrite Mode = "write"
	ModeAll   Mode = "all"
)

// Modes lists every Mode.
var Modes = []Mode{ModeOff, ModeWrite, ModeAll}

// Guards reports whether a call that asks for scope needs a credential in this mode.
func (m Mode) Guards(scope Scope) bool {
	return scope == Admin || m == ModeAll || m == ModeWrite && scope != Read
}
