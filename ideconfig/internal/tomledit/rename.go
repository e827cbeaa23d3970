package tomledit

import "slices"

// Rename returns the document with another name for the table at path. Tables with headers stay where they are.
func (d *Document) Rename(to string, path ...string) (*Document, error) {
	newPath := subPath(path[:len(path)-1], to)
	data := d.data
	for _, s := range slices.Backward(d.statements) {
		namesTheTable := hasPrefix(s.path, path) && (s.header || s.tableDepth < len(path))
		if !namesTheTable {
			continue
		}
		renamed := slices.Concat(newPath, s.path[len(path):])
		if s.header {
			data = splice(data, s.valueStart, s.valueEnd, key(renamed))
		} else {
			start := s.start + len(d.indentAt(s.start))
			data = splice(data, start, s.valueStart, key(renamed[s.tableDepth:])+" = ")
		}
	}
	edited, err := Parse(data)
	if err != nil || edited.Get(path...).Exists() || edited.Get(newPath...).Text() != d.Get(path...).Text() {
		return nil, d.cannotEdit(path)
	}
	return edited, nil
}
