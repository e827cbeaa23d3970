//go:build cgo

package ui

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// switchFace draws a switch. The gridSpot around it takes the clicks.
type switchFace struct {
	widget.BaseWidget
	isOn bool
}

func newSwitchFace() *switchFace {
	face := &switchFace{}
	face.ExtendBaseWidget(face)
	return face
}

func (*switchFace) MinSize() fyne.Size { return fyne.NewSize(35, 16) }

func (f *switchFace) CreateRenderer() fyne.WidgetRenderer {
	track := &canvas.Rectangle{CornerRadius: 8}
	knob := &canvas.Circle{FillColor: color.White}
	place(track, 7, 0, 28, 16)
	return newPainter(container.NewWithoutLayout(track, knob), func() {
		if f.isOn {
			track.FillColor = theme.Color(theme.ColorNamePrimary)
			place(knob, 21, 2, 12, 12)
		} else {
			track.FillColor = theme.Color(theme.ColorNameInputBorder)
			place(knob, 9, 2, 12, 12)
		}
	})
}
