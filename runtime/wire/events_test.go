package wire

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

// records gives its bytes as TLS does, 16 KiB at a time.
type records struct{ io.Reader }

func (r records) Read(into []byte) (int, error) { return r.Reader.Read(into[:min(len(into), 16<<10)]) }

// BenchmarkALargeEvent shows whether the time for an event grows only as its size does.
func BenchmarkALargeEvent(b *testing.B) {
	for _, megabytes := range []int{1, 8} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			stream := "data: " + strings.Repeat("x", megabytes*1e6) + "\n\n"
			b.SetBytes(int64(len(stream)))
			for b.Loop() {
				for _, err := range readEvents(records{strings.NewReader(stream)}, &position{}) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
