package traffic

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestAShortenedMessageIsValidAndKeepsWhatComesLast(t *testing.T) {
	letters := rapid.SampledFrom([]string{"a", " ", "é", "😀", `\"`, `\\`, `\u00e9`, `\ud83d\ude00`, "]", "}", ","})
	rapid.Check(t, func(t *rapid.T) {
		unit := strings.Join(rapid.SliceOfN(letters, 1, 8).Draw(t, "letters"), "")
		item := `{"text":"` + strings.Repeat(unit, rapid.IntRange(1, 3000).Draw(t, "length")) + `","list":[1,[2]]}`
		items := strings.Repeat(item+",", 2*mostShortenedBytes/len(item)) + item
		message := `{"result":{"content":[` + items + `],"isError":true},"id":7}`

		var shortener shortener
		for chunk := range slices.Chunk([]byte(message), rapid.IntRange(1, 5000).Draw(t, "chunk")) {
			shortener.write(chunk)
		}
		kept := string(shortener.kept)
		if !json.Valid(shortener.kept) || !utf8.ValidString(kept) || len(kept) > 2*wholeBytes || !strings.HasSuffix(kept, `],"isError":true},"id":7}`) {
			t.Fatalf("%d bytes were kept, ending in %s", len(kept), kept[len(kept)-100:])
		}
	})
}
