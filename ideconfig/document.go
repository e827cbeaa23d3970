package ideconfig

import (
	"errors"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/internal/tomledit"
	"mcpdesk/ideconfig/internal/yamledit"
	"mcpdesk/ideconfig/jsonc"
)

// document is a config file in any format. Values come and go as JSON, and an edit gives a new document.
type document interface {
	Bytes() []byte
	// IsBlank reports whether the file holds nothing but spaces and comments.
	IsBlank() bool
	Get(path ...string) jsonc.Value
	set(value any, path ...string) (document, error)
	remove(path ...string) (document, error)
	// rename gives the member at path another name, and leaves it where it is.
	rename(to string, path ...string) (document, error)
	// copyFrom sets path to the value at fromPath in another document of the same format, with its comments.
	copyFrom(from document, fromPath, path []string) (document, error)
	errorAt(reason string, path ...string) error
	// rejection says why an editor of the dialect will refuse the file although we can read it.
	rejection(editors.Dialect) error
}

func parse(data []byte, format editors.Format) (document, error) {
	switch {
	case format == editors.TOML:
		return asTOML(tomledit.Parse(data))
	case format.IsYAML():
		return asYAML(yamledit.Parse(data, format == editors.YAMLList))
	}
	return asJSON(jsonc.Parse(data))
}

type jsonDocument struct{ *jsonc.Document }

func asJSON(parsed *jsonc.Document, err error) (document, error) { return jsonDocument{parsed}, err }

func (d jsonDocument) set(value any, path ...string) (document, error) {
	return asJSON(d.Set(value, path...))
}

func (d jsonDocument) remove(path ...string) (document, error) { return asJSON(d.Delete(path...)) }

func (d jsonDocument) rename(to string, path ...string) (document, error) {
	return asJSON(d.Rename(to, path...))
}

func (d jsonDocument) copyFrom(from document, fromPath, path []string) (document, error) {
	return d.set(from.Get(fromPath...).Text(), path...)
}

func (d jsonDocument) errorAt(reason string, path ...string) error {
	return d.Get(path...).ErrorAt(reason)
}

// ErrBOM is a Config's Rejected when a byte order mark is the only trouble.
var ErrBOM = errors.New("a byte order mark at the start")

// ErrEmpty is a Config's Rejected when the editor needs at least a pair of braces.
var ErrEmpty = errors.New("it is empty")

func (d jsonDocument) rejection(dialect editors.Dialect) error {
	var err error
	switch {
	case dialect.RejectsEmpty && d.IsBlank():
		return ErrEmpty
	case !dialect.Strict:
		return nil
	case dialect.TakesComments:
		err = d.TrailingComma()
	default:
		err = d.StrictError()
	}
	if err == nil && d.HasBOM() && !dialect.TakesBOM {
		return ErrBOM
	}
	return err
}

type tomlDocument struct{ *tomledit.Document }

func asTOML(parsed *tomledit.Document, err error) (document, error) { return tomlDocument{parsed}, err }

func (d tomlDocument) set(value any, path ...string) (document, error) {
	return asTOML(d.Set(value, path...))
}

func (d tomlDocument) remove(path ...string) (document, error) { return asTOML(d.Delete(path...)) }

func (d tomlDocument) rename(to string, path ...string) (document, error) {
	return asTOML(d.Rename(to, path...))
}

func (d tomlDocument) copyFrom(from document, fromPath, path []string) (document, error) {
	wanted := from.Get(fromPath...).Text()
	tables := from.(tomlDocument).Tables(fromPath, path)
	copied, err := d.SetTables(tables, path...)
	if err == nil && sameJSON(copied.Get(path...).Text(), wanted) {
		return tomlDocument{copied}, nil
	}
	// The value was not written as tables, or tables cannot stand here. Its comments are lost.
	return d.set(wanted, path...)
}

func (d tomlDocument) errorAt(reason string, path ...string) error { return d.ErrorAt(reason, path...) }

func (tomlDocument) rejection(editors.Dialect) error { return nil }
