// Package keyring holds the keys that were moved out of editors' files, and decides who gets them.
// Each entry's keys are in a private folder of their own, with the launches that they were saved for.
package keyring

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/app/state"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/jsonc"
)

const (
	format   = 1
	keysFile = "keys.json"
)

// Keyring never deletes a key, so that an entry which undo brings back still works.
type Keyring struct {
	dir  string
	host ideconfig.Host
}

// New reads nothing yet.
func New(home state.Home) Keyring { return Keyring{dir: home.Path("keys"), host: home.Host} }

// Keys are one entry's, by the names of their stand-ins.
type Keys struct {
	Version int               `json:"version"`
	Server  string            `json:"server"`
	Values  map[string]string `json:"keys"`
}

// NewID cannot be guessed, so a stranger's file cannot ask for the keys.
func NewID() string { return strings.ToLower(rand.Text()[:16]) }

var validID = regexp.MustCompile(`^[a-z2-7]{16}$`)

var errBadID = errors.New("that is not an id of MCP Desk's")

// folder keeps an id from an editor's file inside the keyring.
func (k Keyring) folder(id string) (string, error) {
	if !validID.MatchString(id) {
		return "", errBadID
	}
	return filepath.Join(k.dir, id), nil
}

// Held gives the keys that have an id. It is nil if they are missing or cannot be read.
func (k Keyring) Held(id string) map[string]string {
	keys, _ := k.read(id) // Withholds says why
	return keys.Values
}

func (k Keyring) read(id string) (Keys, error) {
	folder, err := k.folder(id)
	if err != nil {
		return Keys{}, err
	}
	data, err := os.ReadFile(filepath.Join(folder, keysFile))
	if err != nil {
		return Keys{}, err
	}
	return decodeKeys(data)
}

// decodeKeys forgives a hand edit's comments. Its errors quote nothing.
func decodeKeys(data []byte) (keys Keys, _ error) {
	document, err := jsonc.Parse(data)
	if err != nil || document.Get().Decode(&keys) != nil {
		return Keys{}, errors.New(keysFile + " is damaged")
	}
	if keys.Version > format {
		return Keys{}, errors.New("a newer version of MCP Desk wrote them")
	}
	return keys, nil
}

// Hold saves an entry's keys under a new id. No launch gets them until it is approved.
func (k Keyring) Hold(id string, keys Keys) error {
	keys.Version = format
	return k.write(id, keysFile, keys)
}

func (k Keyring) write(id, name string, content any) error {
	folder, err := k.folder(id)
	if err != nil {
		return err
	}
	if err := cmp.Or(os.MkdirAll(folder, 0o700), atomicwriter.WriteFile(filepath.Join(folder, name), encode(content), 0o600)); err != nil {
		return fmt.Errorf("the keys cannot be saved in %s, so no file was changed: %w", folder, err)
	}
	return nil
}

func encode(content any) []byte {
	data, _ := json.MarshalIndent(content, "", "  ") // it holds only texts and numbers
	return append(data, '\n')
}

// PlanSet plans to give some of an entry's keys new values. The entry itself stays as it is.
func (k Keyring) PlanSet(entry ideconfig.Entry, values map[string]string) *ideconfig.Change {
	folder, err := k.folder(entry.Wrapper.Keys)
	if err != nil {
		return &ideconfig.Change{File: entry.File, Name: entry.Name, Err: err}
	}
	return ideconfig.PlanKeyChange(entry, filepath.Join(folder, keysFile), slices.Sorted(maps.Keys(values)), func(data []byte) ([]byte, error) {
		keys, err := decodeKeys(data)
		if err != nil || keys.Values == nil {
			return nil, cmp.Or(err, errors.New("the file is missing, or has no keys in it"))
		}
		before := maps.Clone(keys.Values)
		maps.Copy(keys.Values, values)
		if maps.Equal(before, keys.Values) {
			return data, nil
		}
		return encode(keys), nil
	})
}
