package traffic

import (
	"bytes"
	"encoding/json"
)

// listings joins the pages of tools/list.
type listings struct {
	tools      []json.RawMessage // of the pages so far
	size       int
	nextCursor string
	// newest is the last complete listing that nobody has taken yet.
	newest []json.RawMessage
}

type listingPage struct {
	ID     json.RawMessage
	Result struct {
		Tools      []json.RawMessage
		NextCursor string
	}
}

// addPage gives a listing up if one of its pages is missing, has failed or is too large.
func (l *listings) addPage(cursor string, id json.RawMessage, answer line) {
	text := answer.text
	if answer.isShortened {
		text = answer.whole
	}
	if cursor == "" {
		l.reset()
	}
	page := pageIn(text, id).Result
	l.size += len(text)
	if cursor != l.nextCursor || page.Tools == nil || l.size > listingBytes {
		l.reset()
		return
	}
	l.tools, l.nextCursor = append(l.tools, page.Tools...), page.NextCursor
	if page.NextCursor == "" {
		l.newest = append([]json.RawMessage{}, l.tools...) // a server may have no tools
		l.reset()
	}
}

func (l *listings) reset() { l.tools, l.size, l.nextCursor = nil, 0, "" }

// pageIn finds the answer in a line that may be a batch.
func pageIn(text []byte, id json.RawMessage) (page listingPage) {
	var batch []listingPage
	if json.Unmarshal(text, &page) == nil {
		return page
	}
	_ = json.Unmarshal(text, &batch) // the other answers may have any shape
	for _, page := range batch {
		if bytes.Equal(page.ID, id) {
			return page
		}
	}
	return listingPage{}
}
