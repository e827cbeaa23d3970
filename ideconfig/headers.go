package ideconfig

import (
	"slices"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// ownHeadersPath leads from the object with an entry's URL to the headers that its editor reads.
func ownHeadersPath(connection jsonc.Value, dialect editors.Dialect) []string {
	flat, nested := []string{headersKey(dialect)}, []string{dialect.HeadersUnder, headersKey(dialect)}
	mayStayFlat := dialect.FlatHeaders != editors.No && connection.Get(flat...).Exists() && !connection.Get(nested...).Exists()
	if dialect.HeadersUnder == "" || mayStayFlat {
		return flat
	}
	return nested
}

// foundHeadersPath leads to the headers in any editor's place. It prefers the dialect's own.
func foundHeadersPath(connection jsonc.Value, dialect editors.Dialect) []string {
	own := ownHeadersPath(connection, dialect)
	paths := [][]string{own}
	for _, key := range headersKeys {
		paths = append(paths, []string{key})
	}
	for _, nest := range headersNests {
		paths = append(paths, []string{nest, usualHeadersKey})
	}
	for _, path := range paths {
		if connection.Get(path...).Exists() {
			return path
		}
	}
	return own
}

// headersPath is ownHeadersPath from the top of a document, for the connection at path.
func headersPath(d document, path []string, dialect editors.Dialect) []string {
	return subPath(path, ownHeadersPath(d.Get(path...), dialect)...)
}

// pathToRemove leads to the headers, or to the object that holds them if it has nothing else.
func pathToRemove(connection jsonc.Value, headers []string) []string {
	for key := range connection.Get(headers[0]).Members() {
		if len(headers) > 1 && key != headers[1] {
			return headers
		}
	}
	return headers[:1]
}

// removingHeaders takes an entry's headers out.
func removingHeaders(dialect editors.Dialect) edit {
	return atConnection(func(d document, path []string) []field {
		connection := d.Get(path...)
		return []field{{subPath(path, pathToRemove(connection, ownHeadersPath(connection, dialect))...), nil}}
	})
}

// movedHeadersFields moves the headers of the connection at path to where its editor looks for them.
func movedHeadersFields(connection jsonc.Value, path []string, dialect editors.Dialect) []field {
	own, found := ownHeadersPath(connection, dialect), foundHeadersPath(connection, dialect)
	if slices.Equal(own, found) {
		return nil
	}
	return []field{
		{subPath(path, own...), connection.Get(found...).Text()},
		{subPath(path, pathToRemove(connection, found)...), nil},
	}
}

func (e *Entry) readHeaders(connection jsonc.Value) {
	dialect := e.File.Dialect()
	found := foundHeadersPath(connection, dialect)
	key := found[len(found)-1]
	if !slices.Equal(found, ownHeadersPath(connection, dialect)) {
		e.ignored = append(e.ignored, key)
	}
	e.Headers = e.readMap(connection.Get(found...), key)
	for _, nest := range headersNests {
		for option := range connection.Get(nest).Members() {
			if option != usualHeadersKey {
				e.extras = append(e.extras, nest+"."+option)
				e.hasRequestOptions = e.hasRequestOptions || nest == dialect.HeadersUnder
			}
		}
	}
}

// headersMember is the member of a new entry that holds its headers.
func headersMember(headers jsonc.Object, dialect editors.Dialect) jsonc.Member {
	member := jsonc.Member{Name: headersKey(dialect), Value: headers}
	if dialect.HeadersUnder == "" {
		return member
	}
	return jsonc.Member{Name: dialect.HeadersUnder, Value: jsonc.Object{member}}
}
