package wire

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/net/http/httpguts"
)

// checkHeaders names a header that HTTP cannot carry. It never shows a value, which may be a key.
func checkHeaders(headers map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		var fault string
		switch {
		case !httpguts.ValidHeaderFieldName(name):
			fault = "its name has a character that HTTP does not allow"
		case !httpguts.ValidHeaderFieldValue(headers[name]):
			fault = "its value has a line break or another control character"
		default:
			continue
		}
		return &Failure{
			Cause:  NotMCP,
			Detail: fmt.Sprintf("The header %s cannot be sent, as %s.", Excerpt([]byte(name)), fault),
			Next:   "Correct it in the entry, or in the variable that it comes from.",
		}
	}
	return nil
}
