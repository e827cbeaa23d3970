package ideconfig

import "slices"

// namesOwnVariables reports whether the editor fills in the entry's URL or headers from the entry's own variables.
func (e Entry) namesOwnVariables() bool {
	if e.Command != "" || !e.File.Dialect().Variables.OwnInHeaders {
		return false
	}
	isOwn := func(v variable) bool { return hasKey(e.Env, v.name) || slices.Contains(e.named.env, v.name) }
	remote := Server{URL: e.URL, Headers: e.Headers}
	return slices.ContainsFunc(remote.Texts(), func(text string) bool { return slices.ContainsFunc(variablesIn(text), isOwn) })
}

// withOwnVariablesFilledIn is for an entry that namesOwnVariables. Any other variable stays as text.
func (e Entry) withOwnVariablesFilledIn() Entry {
	fillIn := func(v variable) string {
		if value, isOwn := e.Env[v.name]; isOwn && (v.form == "${X}" || v.form == "$X") {
			return value
		}
		return v.text
	}
	e.URL = replaceVariables(e.URL, fillIn)
	e.Headers = mapValues(e.Headers, e.File.Dialect(), fillIn)
	return e
}

// valueBeside is valueOf, but lets the entry's own variables count in its arguments where the editor does.
func (f *filler) valueBeside(entry Entry) func(variable) string {
	dialect := f.file.Dialect()
	if !dialect.Variables.OwnInArgs || entry.Command == "" {
		return f.valueOf
	}
	own := mapValues(entry.Env, dialect, f.valueOf)
	return func(v variable) string {
		if value, isOwn := own[v.name]; isOwn && !v.inValue && fillsIn(dialect, v.form) {
			return value
		}
		return f.valueOf(v)
	}
}
