package redact

import (
	"bytes"
	"encoding/json"
)

// JSON masks each text that is named like a secret, and passes every other text, name and long number through hide.
// The result is compact, and keeps the order of members. What is not JSON becomes null, which shows nothing.
func JSON(data json.RawMessage, hide func(string) string) json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, data) != nil {
		return json.RawMessage("null")
	}
	shown := make([]byte, 0, compact.Len())
	name := "" // of the member whose value comes next
	for rest := compact.Bytes(); len(rest) > 0; {
		token := rest[:tokenLength(rest)]
		rest = rest[len(token):]
		switch {
		case token[0] == ':':
			shown = append(shown, token...)
		case token[0] == '"' && bytes.HasPrefix(rest, []byte(":")):
			name = textOf(token)
			shown = appendHidden(shown, token, name, hide)
		default:
			shown = appendValue(shown, token, name, hide)
			name = ""
		}
	}
	return shown
}

func appendValue(shown, token []byte, name string, hide func(string) string) []byte {
	isText := token[0] == '"'
	switch {
	case isText && len(token) > len(`""`) && name != "" && name != "progressToken" && IsSecretName(name):
		return append(shown, `"`+Mask+`"`...)
	case isText:
		return appendHidden(shown, token, textOf(token), hide)
	case len(token) >= shortestStart && hide(string(token)) == Mask: // a number that is a secret, such as a PIN
		return append(shown, `"`+Mask+`"`...)
	}
	return append(shown, token...)
}

// appendHidden keeps the spelling of a text that has nothing to hide.
func appendHidden(shown, token []byte, text string, hide func(string) string) []byte {
	if hidden := hide(text); hidden != text {
		return append(shown, encode(hidden)...)
	}
	return append(shown, token...)
}

// tokenLength measures the text, the number, the word or the punctuation mark that compact, valid JSON starts with.
func tokenLength(data []byte) int {
	switch data[0] {
	case '{', '}', '[', ']', ',', ':':
		return 1
	case '"':
		end := 1
		for ; data[end] != '"'; end++ {
			if data[end] == '\\' {
				end++
			}
		}
		return end + 1
	}
	if end := bytes.IndexAny(data, ",]}"); end >= 0 {
		return end
	}
	return len(data)
}

func textOf(token []byte) string {
	if bytes.IndexByte(token, '\\') < 0 {
		return string(token[1 : len(token)-1])
	}
	var text string
	_ = json.Unmarshal(token, &text) // it is valid
	return text
}
