package connect

import (
	"net/http"
	"os"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcpdesk/app/usage"
	"mcpdesk/runtime/redact"
)

var headerVariable = regexp.MustCompile(`\$\{\w+\}`)

// header is all that the flags ask to send.
func (u Upstream) header() (http.Header, error) {
	header, err := parseHeaders(u.Headers)
	if err != nil {
		return nil, err
	}
	for _, typed := range u.HeadersFrom {
		name, variable, _ := strings.Cut(typed, "=")
		if !httpguts.ValidHeaderFieldName(name) || variable == "" {
			return nil, usage.Errorf("a --header-from is malformed: write it as NAME=VARIABLE")
		}
		if err := setFromVariable(header, name, "", variable); err != nil {
			return nil, err
		}
	}
	return header, setFromVariable(header, "Authorization", "Bearer ", u.BearerFrom)
}

// setFromVariable leaves the header out if the variable is not set, or is empty.
func setFromVariable(header http.Header, name, scheme, variable string) error {
	value := strings.TrimSpace(os.Getenv(variable))
	if !httpguts.ValidHeaderFieldValue(value) {
		return usage.Errorf("the variable %s cannot be sent as the header %s: put its value on one line", variable, name)
	}
	if value != "" {
		header.Set(name, scheme+value)
	}
	return nil
}

// secretsIn gives each key with and without its scheme.
func secretsIn(header http.Header) (secrets redact.Secrets) {
	for name, values := range header {
		for _, value := range values {
			if redact.HoldsKey(name, value) {
				secrets = append(secrets, value, redact.WithoutScheme(value))
			}
		}
	}
	return secrets
}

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
