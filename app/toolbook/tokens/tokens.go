// Package tokens estimates how many tokens a model makes of a tool's definition. It needs no vocabulary, which would take megabytes.
package tokens

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The weights are fitted to the tokenizer o200k_base. docs/cost.md has the measured error.
const (
	// A word is one token up to this length, and a run of punctuation about one.
	shortWord, shortRun = 8, 3
	digitsInAToken      = 3

	perFurtherLetter = 0.09
	perRun           = 0.89
	perFurtherMark   = 0.59
	// A single mark before a word, as in "_id", is often a part of the word's token.
	perMarkBeforeWord = 0.44

	perAccentedLetter = 1.0 // it stands for the rarer words of its language too
	perSyllable       = 0.8 // of Chinese, Japanese or Korean
	perOtherLetter    = 0.4
	perSymbol         = 1.0
)

// Estimate takes compact JSON. It cuts the text where a tokenizer would, and weighs each piece by its kind and length.
func Estimate(text string) int {
	var total float64
	for text != "" {
		length, weight := firstPiece(text)
		total += weight
		text = text[length:]
	}
	return int(math.Round(total))
}

func firstPiece(text string) (length int, weight float64) {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case isUpper(first) || isLower(first):
		length = lengthOfRun(text, isUpper)
		length += lengthOfRun(text[length:], isLower) // a capital starts the next word of a name in camel case
		return length, 1 + perFurtherLetter*float64(max(0, length-shortWord))
	case isDigit(first):
		length = lengthOfRun(text, isDigit)
		return length, math.Ceil(float64(length) / digitsInAToken)
	case isMark(first):
		length = lengthOfRun(text, isMark)
		if next, _ := utf8.DecodeRuneInString(text[length:]); length == 1 && unicode.IsLetter(next) {
			return length, perMarkBeforeWord
		}
		return length, perRun + perFurtherMark*float64(max(0, length-shortRun))
	}
	return size, weightOfOther(first)
}

func weightOfOther(r rune) float64 {
	const endOfEuropeanLatin = 0x17f
	switch {
	case r == ' ':
		return 0 // it is a part of the next word
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
		return perSyllable
	case unicode.Is(unicode.Latin, r) && r <= endOfEuropeanLatin:
		return perAccentedLetter
	case unicode.Is(unicode.Latin, r):
		return 0 // Vietnamese: the letters on either side have each counted as a word
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return perOtherLetter
	}
	return perSymbol
}

func lengthOfRun(text string, belongs func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, belongs))
}

func isUpper(r rune) bool { return r >= 'A' && r <= 'Z' }
func isLower(r rune) bool { return r >= 'a' && r <= 'z' }
func isDigit(r rune) bool { return r >= '0' && r <= '9' }
func isMark(r rune) bool  { return r > ' ' && r <= '~' && !isUpper(r) && !isLower(r) && !isDigit(r) }
