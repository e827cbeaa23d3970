package diagnose

// IsAboutVariable reports whether a cause is mended by giving one of the entry's variables a value.
func IsAboutVariable(cause string) bool {
	return cause == causeVariableUnset || cause == causeVariableNotPassed || cause == causePlaceholder
}
