//go:build cgo

package ui

import (
	"bytes"
	"encoding/binary"
	"image"
	_ "image/gif" // a result may hold any of these
	_ "image/jpeg"
	_ "image/png"

	"mcpdesk/runtime/client"
)

// picturesIn decodes off the UI thread, and leaves out what is no picture or is too large to hold.
func picturesIn(result client.Result) map[int]image.Image {
	const mostPixels = 25_000_000
	const mostPictures = 8
	pictures := map[int]image.Image{}
	for i, part := range result.Parts {
		if len(pictures) == mostPictures {
			break
		}
		data := withoutPNGExtras(part.Data)
		size, _, err := image.DecodeConfig(bytes.NewReader(data))
		if err != nil || size.Width*size.Height > mostPixels {
			continue
		}
		if picture, _, err := image.Decode(bytes.NewReader(data)); err == nil {
			pictures[i] = picture
		}
	}
	return pictures
}

// withoutPNGExtras drops the chunks that a picture can do without. Go refuses a wrong checksum in one, which browsers allow.
func withoutPNGExtras(data []byte) []byte {
	const signature = "\x89PNG\r\n\x1a\n"
	const frame = 12 // a chunk's length, type and checksum
	rest, isPNG := bytes.CutPrefix(data, []byte(signature))
	if !isPNG {
		return data
	}
	kept := []byte(signature)
	for len(rest) >= frame {
		length := int64(binary.BigEndian.Uint32(rest))
		end := min(frame+length, int64(len(rest)))
		chunkType := string(rest[4:8])
		isCritical := chunkType[0] < 'a' // a capital letter marks those
		isTransparency := chunkType == "tRNS"
		if isCritical || isTransparency {
			kept = append(kept, rest[:end]...)
		}
		rest = rest[end:]
	}
	return kept
}
