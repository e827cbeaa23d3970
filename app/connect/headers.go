package connect

import (
	"net/http"
	"os"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcpdesk/app/usage"
)

var headerVariable = regexp.MustCompile(`\$\{\w+\}`)

func parseHeaders(typed []string) (http.Header, error) {
	header := http.Header{}
	for i, line := range typed {
		name, value, found := strings.Cut(line, ":")
		value, unset := fillVariables(value)
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, usage.Errorf("header %d is malformed: write it as NAME:VALUE, on one line", i+1)
		}
		if unset != "" {
			return nil, usage.Errorf("the header %s uses %s, which is not set: set it in the entry's env", name, unset)
		}
		header.Add(name, value)
	}
	return header, nil
}

// fillVariables also returns a variable that is not set, if there is one.
func fillVariables(text string) (filled, unset string) {
	filled = headerVariable.ReplaceAllStringFunc(text, func(variable string) string {
		value, isSet := os.LookupEnv(strings.Trim(variable, "${}"))
		if !isSet {
			unset = variable
		}
		return value
	})
	return filled, unset
}
