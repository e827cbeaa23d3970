package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// textByPatternsAlone is Text without the quick checks.
func textByPatternsAlone(text string) string {
	text = webAddress.ReplaceAllStringFunc(text, maskAddress)
	for _, secret := range secretsInText {
		text = secret.ReplaceAllString(text, "${1}"+Mask+"${2}")
	}
	return assignment.ReplaceAllStringFunc(text, maskAssignment)
}

// The texts are drawn from the patterns themselves, so a word that is added to one and not to its quick check is found.
func TestTheQuickChecksChangeNoResult(t *testing.T) {
	pieces := []*rapid.Generator[string]{
		rapid.SampledFrom([]string{" ", "=", ":", `"`, `\`, "s", "--", "x1", strings.Repeat(" ", 37)}),
		rapid.StringMatching(webAddress.String()),
		rapid.StringMatching(assignment.String()),
		rapid.StringMatching(`(?i)` + secretWord),
	}
	for _, secret := range secretsInText {
		pieces = append(pieces, rapid.StringMatching(secret.String()))
	}
	texts := rapid.SliceOfN(rapid.SliceOfN(rapid.OneOf(pieces...), 1, 4), 30, 30)
	rapid.Check(t, func(t *rapid.T) {
		for _, parts := range texts.Draw(t, "texts") {
			text := strings.Join(parts, "")
			if got, want := Text(text), textByPatternsAlone(text); got != want {
				t.Fatalf("%q became %q, want %q", text, got, want)
			}
			if IsSecretName(text) != secretName.MatchString(text) {
				t.Fatalf("%q is misjudged as a name", text)
			}
		}
	})
}

func TestAMaskerHidesPartsOfSecrets(t *testing.T) {
	masker := NewMasker(Secrets{"open sesame now", "first line\nsecond line", "12345678"})
	for text, want := range map[string]string{
		"say open sesame n" + CutMark:      "say " + CutMark,
		"at postgres://ada:hunt" + CutMark: "at " + CutMark,
		"the second line of it":            "the *** of it",
	} {
		if got := masker.Hide(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	const data, want = `{"z": 12345678, "open sesame now": "\u0041", "a": {"token": "x"}}`, `{"z":"***","***":"\u0041","a":{"token":"***"}}`
	if got := string(JSON([]byte(data), masker.Hide)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
