package doctor

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"mcpdesk/app/state"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
)

type record interface{ madeAt() time.Time }

// recordFile is a file of the home folder that holds records, each under a digest.
// Losing one costs only a launch or a question, so a damaged file counts as empty, and the next write replaces it.
type recordFile[R record] struct {
	name string
	most int // past this many, the oldest go
}

const recordsKey = "records"

func (f recordFile[R]) read(home state.Home) map[string]R {
	document, err := home.File(f.name).Read()
	if err != nil {
		return map[string]R{}
	}
	return f.recordsIn(document)
}

func (recordFile[R]) recordsIn(document *jsonc.Document) map[string]R {
	var records map[string]R
	if document.Get(recordsKey).Decode(&records) != nil || records == nil {
		return map[string]R{}
	}
	return records
}

func (f recordFile[R]) add(home state.Home, added map[string]R) error {
	if len(added) == 0 {
		return nil
	}
	update := func(document *jsonc.Document) (*jsonc.Document, error) {
		records := f.recordsIn(document)
		maps.Copy(records, added)
		f.dropOldest(records)
		data, err := json.MarshalIndent(map[string]map[string]R{recordsKey: records}, "", "  ")
		if err != nil {
			return nil, err
		}
		return jsonc.Parse(data)
	}
	err := home.File(f.name).Update(update)
	if _, isDamaged := errors.AsType[*jsonc.SyntaxError](err); isDamaged && os.Remove(home.Path(f.name)) == nil {
		return home.File(f.name).Update(update)
	}
	return err
}

func (f recordFile[R]) dropOldest(records map[string]R) {
	if len(records) <= f.most {
		return
	}
	newestFirst := func(a, b string) int { return records[b].madeAt().Compare(records[a].madeAt()) }
	for _, key := range slices.SortedFunc(maps.Keys(records), newestFirst)[f.most:] {
		delete(records, key)
	}
}

// digest stands for a connection in some place, and gives none of its values away.
func digest(connection ideconfig.Connection, place ...string) string {
	if len(connection.Args) == 0 {
		connection.Args = nil // one editor's file has an empty list where another's has none
	}
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	_ = encoder.Encode(connection) // neither strings nor a hash can fail
	_ = encoder.Encode(place)
	return hex.EncodeToString(hash.Sum(nil))
}
