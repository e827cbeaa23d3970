// Package hush keeps Fyne quiet while the program loads. Under a locale such as C.UTF-8 it logs an
// error then, which every subcommand would print.
//
// Go initialises packages in the order of their paths, as their imports allow. This one needs only
// log, so it comes before text/template, which Fyne waits for.
package hush

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) }

// End lets the standard logger speak again.
func End() { log.SetOutput(os.Stderr) }
