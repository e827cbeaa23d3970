package tickets

import "mcpdesk/ideconfig"

// Names lists the names that the ticket server has in editors' files, one for each place.
func (s Setup) Names() (names []string) {
	for _, registration := range s.Registrations {
		names = append(names, registration.Stdio.Name)
	}
	return names
}

// IsAnothers reports whether an entry under our name leads to some other server.
func (s Setup) IsAnothers(entry *ideconfig.Entry) bool {
	if entry == nil || entry.Command == "" && entry.URL == "" {
		return false
	}
	return !s.Registrations.Owns(*entry)
}

// OurEntriesIn finds the ticket server's entries, for any place.
func (s Setup) OurEntriesIn(configs []ideconfig.Config) (entries []ideconfig.Entry) {
	for _, config := range configs {
		for _, registration := range s.Registrations {
			if entry, found := config.Entry(registration.Stdio.Name); found && registration.Owns(entry) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
