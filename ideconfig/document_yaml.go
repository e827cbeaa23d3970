package ideconfig

import (
	"errors"
	"fmt"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/internal/yamledit"
	"mcpdesk/ideconfig/jsonc"
)

type yamlDocument struct{ *yamledit.Document }

func asYAML(parsed *yamledit.Document, err error) (document, error) { return yamlDocument{parsed}, err }

func (d yamlDocument) set(value any, path ...string) (document, error) {
	return asYAML(d.Set(value, path...))
}

func (d yamlDocument) remove(path ...string) (document, error) { return asYAML(d.Delete(path...)) }

func (d yamlDocument) rename(to string, path ...string) (document, error) {
	return asYAML(d.Rename(to, path...))
}

func (d yamlDocument) copyFrom(from document, fromPath, path []string) (document, error) {
	return asYAML(d.CopyFrom(from.(yamlDocument).Document, fromPath, path))
}

func (d yamlDocument) errorAt(reason string, path ...string) error { return d.ErrorAt(reason, path...) }

func (d yamlDocument) rejection(dialect editors.Dialect) error {
	root := dialect.Root
	if d.HasSeveralDocuments() {
		return errors.New("it holds several YAML documents")
	}
	if dialect.Format == editors.YAMLList && d.Get(root).Exists() && !d.IsList(root) {
		return d.ErrorAt(fmt.Sprintf("%q must be %s", root, shapeOfRoot(dialect.Format)), root)
	}
	for _, item := range d.Unnamed(root) {
		if isEntry(parseFragment(item)) {
			return d.ErrorAt(fmt.Sprintf("a server under %q has no %q", root, nameKey), root)
		}
	}
	return nil
}

// yamlOf writes one entry under its root key.
func yamlOf(entry any, format editors.Format, root, name string) string {
	var servers any = jsonc.Object{{Name: name, Value: entry}}
	if format == editors.YAMLList {
		servers = jsonc.Verbatim("[" + jsonc.Format(entry) + "]")
	}
	return yamledit.Format(jsonc.Object{{Name: root, Value: servers}})
}
