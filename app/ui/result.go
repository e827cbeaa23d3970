//go:build cgo

package ui

import (
	"cmp"
	"encoding/json"
	"image"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// toolResult is a finished call, ready to be shown.
type toolResult struct {
	outcome  workbench.Outcome
	wire     string
	pictures map[int]image.Image // by the index of their part
}

func (r toolResult) view() fyne.CanvasObject {
	const mostParts = 20
	result := r.outcome.Result
	body := container.NewVBox()
	if r.outcome.Fault != "" {
		body.Add(verdict(r.outcome.Fault, false))
	}
	if result.Structured != nil {
		body.Add(shortened(code, plaintext.IndentJSON(result.Structured)))
	}
	for i, part := range result.Parts[:min(len(result.Parts), mostParts)] {
		switch {
		case r.pictures[i] != nil:
			body.Add(pictureView(r.pictures[i]))
		case part.Text == "":
			uriOrSize := cmp.Or(part.URI, humanize.Bytes(uint64(len(part.Data))))
			body.Add(text(caption(strings.TrimSpace(part.MIMEType + " " + uriOrSize))))
		case !json.Valid([]byte(part.Text)):
			body.Add(shortened(plain, part.Text))
		case result.Structured == nil: // or the JSON would repeat it
			body.Add(shortened(code, plaintext.IndentJSON([]byte(part.Text))))
		}
	}
	if len(body.Objects) == 0 {
		body.Add(text(caption("The result is empty.")))
	}
	return body
}

func pictureView(picture image.Image) fyne.CanvasObject {
	const shortest, tallest = 48, 260
	height := min(max(picture.Bounds().Dy(), shortest), tallest)
	view := &canvas.Image{Image: picture, FillMode: canvas.ImageFillContain}
	view.SetMinSize(fyne.NewSize(0, float32(height)))
	return view
}

func describeCall(tool client.Tool, ok bool) string {
	name := firstRunes(tool.Name, 60)
	if ok {
		return name + " succeeded"
	}
	return name + " failed"
}
