package yamledit

import (
	"slices"
	"strings"

	"mcpdesk/ideconfig/jsonc"
)

// wordsIn gives the items of a list that has only strings.
func wordsIn(list jsonc.Value) (words []string, areWords bool) {
	for _, item := range list.Items() {
		word, isString := stringIn(item)
		if !isString {
			return nil, false
		}
		words = append(words, word)
	}
	return words, list.IsArray()
}

// rewriteList gives the list at a place other items. Those that stay keep their quotes and their comments.
func (s splicer) rewriteList(at place, words []string) text {
	list, values := at.slot.value, at.value.Items()
	if len(values) != len(list.slots) {
		return s.text
	}
	if list.style == blockList {
		return s.rewriteBlockList(list, values, words)
	}
	inBrackets := jsonc.List{Data: s.text, Start: list.start, End: list.end, Quote: quoteIfNeeded}
	for i, item := range list.slots {
		inBrackets.Items = append(inBrackets.Items, jsonc.ListItem{Value: values[i], Start: item.start, End: item.value.end, Comma: item.comma})
	}
	return s.spliced(list.start, list.end, inBrackets.Rewritten(words))
}

// rewriteBlockList keeps the items that are the same at the list's end, and writes over the others from its start.
func (s splicer) rewriteBlockList(list *node, values []jsonc.Value, words []string) text {
	holds := func(index int, word string) bool {
		content, isString := stringIn(values[index])
		return isString && content == word
	}
	oldCount, newCount := len(values), len(words)
	for min(oldCount, newCount) > 0 && holds(oldCount-1, words[newCount-1]) {
		oldCount--
		newCount--
	}
	// The edits go from the end to the start, so that none moves the place of the next.
	edited := s.text
	if newCount > oldCount {
		at := s.previousLineEnd(list.start)
		if oldCount > 0 {
			at = s.lineEnd(list.slots[oldCount-1].value.end)
		}
		edited = edited.spliced(at, at, s.layout.lines(valueOf(words[oldCount:newCount]), s.column(list.start)))
	}
	for i, item := range slices.Backward(list.slots[:oldCount]) {
		old := item.value
		switch {
		case i >= newCount:
			edited = edited.spliced(s.previousLineEnd(item.start), s.lineEnd(old.end), s.commentAfter(item))
		case !holds(i, words[i]):
			edited = edited.spliced(old.start, old.end, quotedLike(s.text[old.start:old.end], valueOf(words[i])))
		}
	}
	return edited
}

// commentAfter is the comment beside an item, on a line of its own. Most items have none.
func (s splicer) commentAfter(item slot) string {
	comment := strings.TrimSpace(string(s.text[item.value.end:s.lineEnd(item.value.end)]))
	if comment == "" {
		return ""
	}
	return string(s.text[s.previousLineEnd(item.start):item.start]) + comment
}
