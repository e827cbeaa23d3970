package edits

import (
	"mcpdesk/app/keyring"
)

// HoldKeys has the keyring take a server's keys, if the edit is applied and writes an entry with the id that it returns.
func (e *Edit) HoldKeys(server string, values map[string]string) (id string) {
	id = keyring.NewID()
	e.newKeys[id] = keyring.Keys{Server: server, Values: values}
	return id
}

// saveKeys comes before any file is written, so that no entry is ever without its keys. It also approves each entry as the
// edit leaves it, if it had its keys before: the user has asked for that change.
func (s Service) saveKeys(edit *Edit) error {
	for _, change := range edit.changes {
		written, isWritten := change.Written()
		id := written.Wrapper.Keys
		if change.Err != nil || !isWritten || id == "" {
			continue
		}
		keys, isNew := edit.newKeys[id]
		if isNew {
			if err := s.Keyring.Hold(id, keys); err != nil {
				return err
			}
		}
		previous := change.Previous
		hadThem := previous != nil && previous.Wrapper.Keys == id && s.Keyring.Withholds(*previous) == nil
		if isNew || hadThem && change.Action() != "none" {
			if err := s.Keyring.Approve(s.home.Host, written); err != nil {
				return err
			}
		}
	}
	return nil
}
