package ideconfig

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// underWrapper makes an edit to the server itself, as if it had no wrapper. rewrap gives the wrapper that it is to have
// afterwards, from the one that it has. name is the server's name afterwards.
func underWrapper(file File, name string, apply edit, rewrap func(Wrapper) Wrapper) edit {
	return func(from document, path []string) (document, error) {
		present := readEntry(file, path[len(path)-1], from.Get(path...))
		bare, err := takeWrapperOff(from, path, present)
		if err != nil {
			return nil, err
		}
		edited, err := apply(bare, path)
		if err != nil {
			return nil, err
		}
		wrapper := rewrap(present.Wrapper)
		if !wrapper.HasWork() {
			return edited, nil
		}
		inner := readEntry(file, present.Name, edited.Get(path...))
		if len(inner.KeyNames()) == 0 {
			wrapper.Keys = ""
		}
		wrapper.SignsIn = wrapper.SignsIn && inner.Command == ""
		if !wrapper.HasWork() {
			return edited, nil
		}
		wrapped, err := putWrapperOn(edited, path, wrapper.around(inner, name), inner)
		switch {
		case err != nil:
			return nil, err
		case !readEntry(file, name, wrapped.Get(path...)).Wrapper.IsPresent():
			reason := fmt.Errorf("%s would not be known for MCP Desk there", wrapper.Program)
			return nil, &FileError{Path: file.Path, Err: reason, Next: "Keep the program outside the project, under the name mcpdesk."}
		case sameJSON(wrapped.Get(path...).Text(), from.Get(path...).Text()):
			return from, nil
		}
		return wrapped, nil
	}
}

func sameWrapper(present Wrapper) Wrapper { return present }

// rewrapping gives an entry that is to be written the Wrapper that it names. Without one, it keeps the one that it has.
func (e Entry) rewrapping(present Wrapper) Wrapper {
	if !e.Wrapper.IsPresent() {
		if present.IsLost() && e.RunsMCPDesk() {
			present.Program = e.Command // it is the same program, where it is now
		}
		return present
	}
	wanted := e.Wrapper
	if present.IsPresent() {
		wanted.Records, wanted.Hidden = present.Records, present.Hidden
		wanted.Keys, wanted.SignsIn = cmp.Or(wanted.Keys, present.Keys), wanted.SignsIn || present.SignsIn
	}
	return wanted
}

func putWrapperOn(d document, path []string, outer, inner Entry) (document, error) {
	if inner.Command != "" {
		return settingCommand(outer)(d, path)
	}
	wrapped, err := update(d, path, outer, nil)
	if err != nil {
		return nil, err
	}
	return removingHeaders(inner.File.Dialect())(wrapped, path)
}

// takeWrapperOff writes the server that an entry was seen through to.
func takeWrapperOff(d document, path []string, seen Entry) (document, error) {
	switch {
	case !seen.Wrapper.IsPresent():
		return d, nil
	case seen.Command != "":
		return settingCommand(seen)(d, path)
	}
	envKey := envKey(seen.File.Dialect())
	connection := d.Get(path...).Get(connectionPath(d.Get(path...))...)
	isTheUsers := func(name string) bool { return hasKey(seen.Env, name) }
	holders := slices.DeleteFunc(slices.Sorted(maps.Keys(readStrings(connection.Get(envKey)))), isTheUsers)

	remote := Entry{Server: Server{URL: seen.URL, SSE: seen.SSE, Headers: seen.Headers}, File: seen.File, named: seen.named}
	bare, err := update(d, path, remote, holders)
	if err != nil {
		return nil, err
	}
	var useless []string
	if len(seen.Env) == 0 {
		useless = append(useless, envKey)
	}
	if seen.Type == "" {
		useless = append(useless, "type")
	}
	return removingKeys(useless...)(bare, path)
}

// settingCommand writes an entry's command and arguments over those of one that has a command already.
func settingCommand(entry Entry) edit {
	return atConnection(func(d document, path []string) []field {
		dialect := entry.File.Dialect()
		if dialect.CommandArray {
			return []field{{subPath(path, commandKey(dialect)), append([]string{entry.Command}, entry.Args...)}}
		}
		fields := []field{{subPath(path, commandKey(dialect)), entry.Command}}
		if len(entry.Args) > 0 || d.Get(subPath(path, "args")...).Exists() {
			fields = append(fields, field{subPath(path, "args"), append([]string{}, entry.Args...)})
		}
		return fields
	})
}

// removingKeys takes keys out of the object that holds an entry's command or URL.
func removingKeys(keys ...string) edit {
	return atConnection(func(_ document, path []string) (fields []field) {
		for _, key := range keys {
			fields = append(fields, field{subPath(path, key), nil})
		}
		return fields
	})
}

// inTurn makes one edit of several.
func inTurn(steps ...edit) edit {
	return func(from document, path []string) (_ document, err error) {
		for _, step := range steps {
			if from, err = step(from, path); err != nil {
				return nil, err
			}
		}
		return from, nil
	}
}
