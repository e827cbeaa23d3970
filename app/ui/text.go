//go:build cgo

package ui

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"
)

// Text is built from segments and never parsed as markup, so what users wrote stays text.

func segment(content string, color fyne.ThemeColorName, size fyne.ThemeSizeName, bold bool) *widget.TextSegment {
	style := widget.RichTextStyle{ColorName: color, SizeName: size, TextStyle: fyne.TextStyle{Bold: bold}}
	return &widget.TextSegment{Text: content, Style: style}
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

func code(content string) *widget.TextSegment {
	line := plain(content) // any smaller, and the font's underscore falls outside its line
	line.Style.TextStyle.Monospace = true
	return line
}

func errorCaption(content string) *widget.TextSegment {
	return tinted(theme.ColorNameError, caption(content))
}

func warningCaption(content string) *widget.TextSegment {
	return tinted(theme.ColorNameWarning, caption(content))
}

func muted(content string) *widget.TextSegment { return tinted(colorMuted, plain(content)) }

func tinted(color fyne.ThemeColorName, line *widget.TextSegment) *widget.TextSegment {
	line.Style.ColorName = color
	return line
}

func atLineEnd(line *widget.TextSegment) *widget.TextSegment {
	line.Style.Alignment = fyne.TextAlignTrailing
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
	if message == "" {
		return ""
	}
	if last, _ := utf8.DecodeLastRuneInString(message); unicode.IsLetter(last) || unicode.IsDigit(last) {
		message += "."
	}
	firstWord, _, _ := strings.Cut(message, " ")
	if strings.ContainsAny(firstWord, "_-/") {
		return message // a name keeps its case
	}
	return capitalised(message)
}

func capitalised(words string) string {
	if words == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(words)
	return string(unicode.ToUpper(first)) + words[size:]
}

// singleSpaced turns each run of spaces and line breaks into one space.
func singleSpaced(content string) string { return strings.Join(strings.Fields(content), " ") }

func firstRunes(content string, most int) string { return fmt.Sprintf("%.*s", most, content) }

// flat fits a file's text on one line.
func flat(content string) string { return firstRunes(singleSpaced(content), 300) }

// shortTitle fits a file's text in a dialog's title, which cannot wrap.
func shortTitle(content string) string {
	const longest = 48
	whole := singleSpaced(content)
	if start := firstRunes(whole, longest); start != whole {
		return start + "…"
	}
	return whole
}

func withCommas(number int) string { return humanize.Comma(int64(number)) }

func isToday(at time.Time) bool {
	return at.Local().Format(time.DateOnly) == time.Now().Format(time.DateOnly)
}

// shortTime is such as "14:02", or "3 Jan" for another day.
func shortTime(at time.Time) string {
	if isToday(at) {
		return at.Local().Format("15:04")
	}
	return at.Local().Format("2 Jan")
}

// moment is such as "at 14:02", or "on 3 Jan at 14:02".
func moment(at time.Time) string {
	if isToday(at) {
		return at.Local().Format("at 15:04")
	}
	return at.Local().Format("on 2 Jan at 15:04")
}
