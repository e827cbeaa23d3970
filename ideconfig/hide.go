package ideconfig

import "slices"

// ToolSwitches are single tools to switch off and on.
type ToolSwitches struct{ Hide, Show []string }

// Applied is a list of hidden tools after the switches.
func (t ToolSwitches) Applied(hidden []string) []string {
	return withAndWithout(hidden, t.Hide, t.Show)
}

func withAndWithout(list, added, removed []string) []string {
	list = slices.DeleteFunc(slices.Clone(list), func(name string) bool { return slices.Contains(removed, name) })
	for _, name := range added {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

// HidesToolsItself reports whether the file's editor has a key of its own for the tools that a server must not offer.
func (f File) HidesToolsItself() bool { return f.Dialect().DenyKey != "" }

// PlanToolSwitches writes the switches into the editor's own keys of an entry, as it is Written.
func (h History) PlanToolSwitches(entry Entry, switches ToolSwitches) *Change {
	dialect := entry.File.Dialect()
	return h.planRestoring(&Change{File: entry.File, Name: entry.Name, wraps: true}, func(from document, path []string) (document, error) {
		if !from.Get(path...).IsObject() {
			return nil, errChanged
		}
		var fields []field
		denyPath := subPath(path, dialect.DenyKey)
		denied := namesIn(from.Get(denyPath...))
		switch wanted := switches.Applied(denied); {
		case slices.Equal(wanted, denied):
		case len(wanted) == 0:
			fields = append(fields, field{denyPath, nil})
		default:
			fields = append(fields, field{denyPath, wanted})
		}
		if entry.OnlyTools != nil && dialect.AllowKey != "" && len(switches.Show) > 0 {
			fields = append(fields, field{subPath(path, dialect.AllowKey), withAndWithout(entry.OnlyTools, switches.Show, nil)})
		}
		return setFields(from, fields)
	})
}
