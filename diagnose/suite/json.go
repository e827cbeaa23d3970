package suite

import (
	"bytes"
	"encoding/json"
	"strings"
)

// decode keeps numbers as they are written, so that a long id stays exact.
func decode(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it has been parsed before
	return value
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSuffix(text.String(), "\n")
}

// asText is a string as it is, and anything else as JSON.
func asText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return encode(value)
}
