package assets

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/json"
)

// The names of the tool bridge, and of the extension that it needs inside an editor.
const (
	BridgeName  = "mcpdesk-bridge"
	CompanionID = "mcpdesk.companion"
)

//go:embed companion
var companion embed.FS

var companionFiles = []struct{ source, inPackage string }{
	{"content-types.xml", "[Content_Types].xml"},
	{"extension.vsixmanifest", "extension.vsixmanifest"},
	{"package.json", "extension/package.json"},
	{"extension.js", "extension/extension.js"},
}

// Companion is the extension as a .vsix package. Each editor window will leave its address in the folder windows.
func Companion(windows string) ([]byte, error) {
	config, err := json.Marshal(struct {
		Windows string `json:"windows"`
	}{windows})
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err := addToArchive(archive, "extension/bridge.json", config); err != nil {
		return nil, err
	}
	for _, file := range companionFiles {
		data, err := companion.ReadFile("companion/" + file.source)
		if err != nil {
			return nil, err
		}
		if err := addToArchive(archive, file.inPackage, data); err != nil {
			return nil, err
		}
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

func addToArchive(archive *zip.Writer, name string, data []byte) error {
	file, err := archive.Create(name)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return err
}
