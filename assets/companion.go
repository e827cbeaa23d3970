package assets

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/json"
	"errors"
)

// The names of the tool bridge, and of the extension that it needs inside an editor.
const (
	BridgeName  = "mcpdesk-bridge"
	CompanionID = "mcpdesk.companion"
)

//go:embed companion
var companion embed.FS

// Companion is the extension as a .vsix package. Each editor window will leave its address in the folder windows.
func Companion(windows string) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	add := func(name string, data []byte, err error) error {
		file, createErr := archive.Create(name)
		if err = errors.Join(err, createErr); err == nil {
			_, err = file.Write(data)
		}
		return err
	}
	config, err := json.Marshal(struct {
		Windows string `json:"windows"`
	}{windows})
	err = add("extension/bridge.json", config, err)
	for _, names := range [][2]string{
		{"content-types.xml", "[Content_Types].xml"},
		{"extension.vsixmanifest", "extension.vsixmanifest"},
		{"package.json", "extension/package.json"},
		{"extension.js", "extension/extension.js"},
	} {
		data, readErr := companion.ReadFile("companion/" + names[0])
		err = errors.Join(err, add(names[1], data, readErr))
	}
	err = errors.Join(err, archive.Close())
	return packed.Bytes(), err
}
