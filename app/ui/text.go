//go:build cgo

package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Text is built from segments and never parsed as markup, so what users wrote stays text.

func segment(content string, color fyne.ThemeColorName, size fyne.ThemeSizeName, bold bool) *widget.TextSegment {
	return &widget.TextSegment{Text: content, Style: widget.RichTextStyle{ColorName: color, SizeName: size, TextStyle: fyne.TextStyle{Bold: bold}}}
}

func heading(content string) *widget.TextSegment {
	return segment(content, theme.ColorNameForeground, theme.SizeNameSubHeadingText, true)
}

func strong(content string) *widget.TextSegment {
	return segment(content, theme.ColorNameForeground, theme.SizeNameText, true)
}

func plain(content string) *widget.TextSegment {
	return segment(content, theme.ColorNameForeground, theme.SizeNameText, false)
}

func caption(content string) *widget.TextSegment {
	return segment(content, colorMuted, theme.SizeNameCaptionText, false)
}

func tinted(color fyne.ThemeColorName, line *widget.TextSegment) *widget.TextSegment {
	line.Style.ColorName = color
	return line
}

// text shows each line that is not empty as a wrapped paragraph.
func text(lines ...*widget.TextSegment) *widget.RichText {
	rich := widget.NewRichText()
	rich.Wrapping = fyne.TextWrapWord
	setText(rich, lines...)
	return rich
}

func setText(rich *widget.RichText, lines ...*widget.TextSegment) {
	rich.Segments = nil
	for _, line := range lines {
		if line.Text != "" {
			rich.Segments = append(rich.Segments, line)
		}
	}
	rich.Refresh()
}

// oneLine is text that ends in an ellipsis rather than wrap.
func oneLine(lines ...*widget.TextSegment) *widget.RichText {
	rich := widget.NewRichText()
	rich.Truncation = fyne.TextTruncateEllipsis
	for _, line := range lines {
		rich.Segments = append(rich.Segments, line)
	}
	return rich
}

// sentence makes an error's text fit to stand alone.
func sentence(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	if last, _ := utf8.DecodeLastRuneInString(message); unicode.IsLetter(last) || unicode.IsDigit(last) {
		message += "."
	}
	if word, _, _ := strings.Cut(message, " "); size == 0 || strings.ContainsAny(word, "_-/") { // a name keeps its case
		return message
	}
	return string(unicode.ToUpper(first)) + message[size:]
}
