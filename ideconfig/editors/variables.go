package editors

// Variables is how an editor fills variables in.
type Variables struct {
	// Forms lists those that it knows, with X for a name. Undocumented says that nobody knows of any.
	Forms        string
	Undocumented bool
	// Fatal lists forms that it cannot fill in here, and for which it does not start the server.
	Fatal string
	// Named is set where the editor fills in no variable, but has keys that name one, as Codex does.
	Named bool
	// StoredKey lists variables that the editor takes from its environment, or else from a store of secrets that we cannot read.
	StoredKey string
	// OwnInHeaders is set where a URL and its headers may name the entry's own variables, and no others.
	OwnInHeaders bool
	// OwnInArgs is set where a command's arguments see the entry's own variables, before those of the environment.
	OwnInArgs bool
	// OnlyInValues is set where the Forms work in the values of variables and headers, and nowhere else.
	OnlyInValues bool
	// Shell is set where each text goes through a shell's expansion, which runs $(…) and whatever is in backticks.
	Shell bool
	Unset Unset
	// DefaultIfEmpty takes the default of ${X:-default} for an empty variable too, and not only for a missing one.
	DefaultIfEmpty bool
	// SecondPass goes over the values of variables and headers once more. It drops whatever looks like
	// a variable and has no value, and takes \$ for a plain $.
	SecondPass bool
	// NeedsFiles is set where a {file:X} that is missing makes the entry invalid.
	NeedsFiles bool
}

// Unset is what takes the place of a variable that has no value.
type Unset int

// The replacements.
const (
	UnsetUnknown Unset = iota
	UnsetIsEmpty
	UnsetStaysText
)
