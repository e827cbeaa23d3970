// Package usage has the errors that are the asker's own doing, which a face shows differently from a failure.
package usage

import (
	"errors"
	"fmt"
)

// ErrDeclined ends an action that the user did not agree to.
var ErrDeclined = errors.New("nothing was changed, as you did not agree: in a script, add --yes")

// wrongUsage is a request that is wrong in itself, whatever the state of things.
type wrongUsage struct{ error }

// Errorf says that a request is wrong in itself, whatever the state of things.
func Errorf(format string, args ...any) error { return wrongUsage{fmt.Errorf(format, args...)} }

// Wrap is Errorf with another error's words.
func Wrap(err error) error { return wrongUsage{err} }

// Is reports whether an error comes from Errorf or Wrap.
func Is(err error) bool { return errors.As(err, new(wrongUsage)) }
