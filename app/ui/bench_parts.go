//go:build cgo

package ui

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"mime"
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"mcpdesk/runtime/client"
)

// partsView draws a result that is more than text: a prompt's messages, pictures, other bytes and links.
type partsView struct {
	*shell
	readLink func(uri string)
}

func isLink(part client.Part) bool { return part.Type == "resource_link" }

func repeatsStructured(part client.Part, result client.Result) bool {
	return result.Structured != nil && json.Valid([]byte(part.Text))
}

func (v *partsView) viewOf(result client.Result, pictures map[int]image.Image) fyne.CanvasObject {
	const mostParts = 20
	body := tight()
	for i, part := range result.Parts[:min(len(result.Parts), mostParts)] {
		if part.Role != "" {
			body.Add(padded(-gap/3, 0, oneLine(tinted(colorMuted, strong(capitalised(flat(part.Role)))))))
		}
		switch {
		case isLink(part):
			body.Add(v.linkView(part))
		case part.Data != nil:
			body.Add(v.bytesView(part, pictures[i]))
		default:
			body.Add(shortened(plain, part.Text))
		}
	}
	if more := len(result.Parts) - mostParts; more > 0 {
		body.Add(text(caption(fmt.Sprintf("The JSON tab has %s more.", withCommas(more)))))
	}
	if result.Structured != nil {
		body.Add(text(caption("The JSON tab has its structured content too.")))
	}
	return body
}

func (v *partsView) linkView(link client.Part) fyne.CanvasObject {
	button := quietButton("Read "+shortTitle(cmp.Or(link.Name, "the link")), func() { v.readLink(link.URI) })
	button.Icon = theme.NavigateNextIcon()
	return withTrailing(oneLine(code(flat(link.URI))), button)
}

// bytesView shows the picture too, unless that is nil.
func (v *partsView) bytesView(part client.Part, picture image.Image) fyne.CanvasObject {
	about := cmp.Or(flat(part.MIMEType), "Bytes") + ", " + humanize.Bytes(uint64(len(part.Data)))
	save := widget.NewButtonWithIcon("Save…", theme.DocumentSaveIcon(), func() {
		name := "result"
		if extensions, _ := mime.ExtensionsByType(part.MIMEType); extensions != nil { // an unknown type gets none
			name += extensions[0]
		}
		askToSaveFile(v.shell, name, func() []byte { return part.Data })
	})
	save.Importance = widget.LowImportance
	line := withTrailing(oneLine(muted(about)), save)
	if picture == nil {
		return line
	}
	return tight(line, pictureView(picture))
}

func pictureView(picture image.Image) fyne.CanvasObject {
	const shortest, tallest = 48, 260
	height := min(max(picture.Bounds().Dy(), shortest), tallest)
	view := &canvas.Image{Image: picture, FillMode: canvas.ImageFillContain}
	view.SetMinSize(fyne.NewSize(0, float32(height)))
	return view
}

// askToSaveFile calls content off the UI thread.
func askToSaveFile(sh *shell, name string, content func() []byte) {
	sh.dialogs.pickNewFile(name, func(path string) {
		sh.jobs.run("Saving", func(context.Context) (func(), error) {
			if err := os.WriteFile(path, content(), 0o644); err != nil {
				return nil, err
			}
			return func() { sh.status.say("Saved in "+path, true) }, nil
		})
	})
}
