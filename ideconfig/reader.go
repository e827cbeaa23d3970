package ideconfig

import (
	"io/fs"
	"os"
	"strings"
	"sync"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

// Reader reads editors' files, and parses again only those that have changed. Its zero value is ready.
type Reader struct {
	configs  fileCache[File, Config]
	settings fileCache[settingKey, jsonc.Value]
}

// Read is the function Read, cached.
func (r *Reader) Read(file File) Config {
	return r.configs.get(file, file.Path, func() Config { return Read(file) })
}

// Configs reads every file that the editor does with project open, and works out what it makes of them together.
func (r *Reader) Configs(host Host, editor *editors.Editor, project string) []Config {
	return r.resolve(host, editor, project, r.readAll(host, editor, project))
}

func (r *Reader) readAll(host Host, editor *editors.Editor, project string) (configs []Config) {
	for _, file := range host.Files(editor, project) {
		configs = append(configs, r.Read(file))
	}
	return configs
}

type settingKey struct{ path, keys string }

// setting is one value of a file. It is missing if the file is, or cannot be read.
func (r *Reader) setting(path string, format editors.Format, keys []string) jsonc.Value {
	key := settingKey{path: path, keys: strings.Join(keys, "\x00")}
	return r.settings.get(key, path, func() jsonc.Value {
		found, _ := readContent(path) // one that cannot be read sets nothing
		parsed, err := parse(found.data, format)
		if err != nil || parsed.IsBlank() {
			return jsonc.Value{}
		}
		return parseFragment(parsed.Get(keys...).Text()) // so that the rest of a large file is not kept
	})
}

// fileCache keeps what was made of a file for as long as the file stays as it is.
type fileCache[K comparable, V any] struct{ entries sync.Map }

type cached[V any] struct {
	info  fs.FileInfo
	value V
}

func (c *fileCache[K, V]) get(key K, path string, read func() V) V {
	info, err := os.Stat(path)
	if err != nil {
		return read()
	}
	stored, _ := c.entries.Load(key)
	if last, ok := stored.(cached[V]); ok && IsUnchanged(last.info, info) {
		return last.value
	}
	value := read()
	c.entries.Store(key, cached[V]{info, value})
	return value
}

// IsUnchanged reports whether two looks at a path found the same file, as far as its times and size can tell.
func IsUnchanged(was, now fs.FileInfo) bool {
	return os.SameFile(was, now) && was.ModTime().Equal(now.ModTime()) && was.Size() == now.Size() && was.Mode() == now.Mode()
}
