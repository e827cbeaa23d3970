package assets

import _ "embed" // for the icons

// The icons, as PNG, since a Linux tray shows no SVG. `make icons` draws them from the SVG files.
// The three states differ in shape as well as colour.
var (
	//go:embed icons/app.png
	AppIcon []byte
	//go:embed icons/running.png
	RunningIcon []byte
	//go:embed icons/stopped.png
	StoppedIcon []byte
	//go:embed icons/attention.png
	AttentionIcon []byte
)
