//go:build cgo

package ui

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"image"
	_ "image/gif" // a result may hold any of these
	_ "image/jpeg"
	_ "image/png"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"github.com/dustin/go-humanize"

	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// picturesIn decodes off the UI thread, and leaves out what is no picture or is too large to hold.
func picturesIn(result client.Result) map[int]image.Image {
	const mostPixels, mostPictures = 25_000_000, 8
	pictures := map[int]image.Image{}
	for i, part := range result.Parts {
		part.Data = withoutPNGExtras(part.Data)
		size, _, err := image.DecodeConfig(bytes.NewReader(part.Data))
		if err != nil || size.Width*size.Height > mostPixels || len(pictures) == mostPictures {
			continue
		}
		if picture, _, err := image.Decode(bytes.NewReader(part.Data)); err == nil {
			pictures[i] = picture
		}
	}
	return pictures
}

func (v *toolsView) showResult(called workbench.Outcome, pictures map[int]image.Image, wire string) {
	const mostParts, tallest = 20, 260
	u, result, body := v.ui, called.Result, container.NewVBox()
	if called.Fault != "" {
		body.Add(verdict(called.Fault, false))
	}
	if result.Structured != nil {
		body.Add(shortened(code, plaintext.IndentJSON(result.Structured)))
	}
	for i, part := range result.Parts[:min(len(result.Parts), mostParts)] {
		switch picture := pictures[i]; {
		case picture != nil:
			shown := &canvas.Image{Image: picture, FillMode: canvas.ImageFillContain}
			shown.SetMinSize(fyne.NewSize(0, float32(min(max(picture.Bounds().Dy(), 48), tallest))))
			body.Add(shown)
		case part.Text == "":
			body.Add(text(caption(strings.TrimSpace(part.MIMEType + " " + cmp.Or(part.URI, humanize.Bytes(uint64(len(part.Data))))))))
		case !json.Valid([]byte(part.Text)):
			body.Add(shortened(plain, part.Text))
		case result.Structured == nil:
			body.Add(shortened(code, plaintext.IndentJSON([]byte(part.Text))))
		}
	}
	if len(body.Objects) == 0 {
		body.Add(text(caption("The result is empty.")))
	}
	u.showReport(outcomeOf(called.Tool, called.OK()), reportWidth, body,
		choice{"Show the wire", func() {
			u.showReport("The wire, with secrets masked", reportWidth, shortened(code, wire),
				choice{"Back", func() { v.showResult(called, pictures, wire) }}, choice{"Copy", func() { u.copy(wire, "the trace") }})
		}},
		choice{"Copy", func() { u.copy(plaintext.IndentJSON(result.Raw), "the result") }},
		choice{"Save as test", func() { u.test.suites.save(called.Call, "") }})
}

// withoutPNGExtras drops the chunks that a picture can do without. Go refuses a wrong checksum in one, which browsers allow.
func withoutPNGExtras(data []byte) []byte {
	const signature, frame = "\x89PNG\r\n\x1a\n", 12 // a chunk's length, type and checksum
	rest, isPNG := bytes.CutPrefix(data, []byte(signature))
	if !isPNG {
		return data
	}
	kept := []byte(signature)
	for len(rest) >= frame {
		end := min(frame+int64(binary.BigEndian.Uint32(rest)), int64(len(rest)))
		if kind := string(rest[4:8]); kind[0] < 'a' || kind == "tRNS" {
			kept = append(kept, rest[:end]...)
		}
		rest = rest[end:]
	}
	return kept
}
