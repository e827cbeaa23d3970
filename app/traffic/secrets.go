package traffic

import (
	"net/url"
	"slices"
	"strings"

	"mcpdesk/runtime/redact"
)

// shortestSecret keeps a value such as "debug" from riddling the record.
const shortestSecret = 6

// AllSecrets are the values that are masked wherever they turn up in the session.
func (r Recording) AllSecrets() redact.Secrets {
	found := slices.Concat(redact.HiddenInArgs(r.Command), secretsInURL(r.URL))
	for _, word := range r.Command {
		found = append(found, secretsInURL(word)...)
	}
	for _, variable := range r.Env {
		if name, value, _ := strings.Cut(variable, "="); len(value) >= shortestSecret && redact.HoldsKey(name, value) {
			found = slices.Concat(found, []string{value}, secretsInURL(value))
		}
	}
	for _, secret := range slices.Concat(found, r.Secrets) {
		if isAfterScheme := strings.Count(secret, " ") == 1; isAfterScheme {
			found = append(found, redact.WithoutScheme(secret))
		}
	}
	found = slices.DeleteFunc(found, func(secret string) bool { return len(secret) < shortestSecret })
	return append(found, r.Secrets...)
}

// secretsInURL gives each by itself, as a server may repeat it without the rest of the URL.
func secretsInURL(text string) (found []string) {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return nil
	}
	if password, hasPassword := address.User.Password(); hasPassword {
		found = append(found, password)
	} else {
		found = append(found, address.User.Username())
	}
	for name, values := range address.Query() {
		if redact.HoldsKey(name, values[0]) {
			found = append(found, values[0])
		}
	}
	for part := range strings.SplitSeq(address.Path, "/") {
		if strings.Contains(redact.Text("https://host/"+part), redact.Mask) {
			found = append(found, part)
		}
	}
	return found
}
