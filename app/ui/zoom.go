//go:build cgo

package ui

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
)

// scaleVariable is the only way to tell Fyne a scale. It is read again whenever the theme is set.
const scaleVariable = "FYNE_SCALE"

var zoomLevels = []float32{0.8, 0.9, 1, 1.15, 1.3, 1.5, 1.75, 2}

// zoom enlarges everything in the window, as for a projector.
type zoom struct {
	*shell
	settings fyne.Settings
	// base is the scale that the user had given Fyne when the app started.
	base  float32
	level int
	// chosenSize is the window's size as the user last made it, measured at the normal level.
	chosenSize fyne.Size
}

func addZoom(sh *shell, settings fyne.Settings) {
	normal := slices.Index(zoomLevels, 1)
	z := &zoom{shell: sh, settings: settings, base: cmp.Or(settings.Scale(), 1), level: normal, chosenSize: windowSize}
	if given, err := strconv.ParseFloat(os.Getenv(scaleVariable), 32); err == nil && given > 0 {
		z.base = float32(given)
	}
	screen := sh.window.Canvas()
	enlarge := func() { z.set(z.level + 1) }
	for _, key := range []fyne.KeyName{fyne.KeyPlus, fyne.KeyEqual} { // on many keyboards, plus is Shift and =
		addShortcut(screen, key, enlarge)
		addShiftedShortcut(screen, key, enlarge)
	}
	addShortcut(screen, fyne.KeyMinus, func() { z.set(z.level - 1) })
	addShortcut(screen, fyne.Key0, func() { z.set(normal) })
}

// set keeps the window's size on screen, unless the pages would no longer fit.
func (z *zoom) set(level int) {
	if level < 0 || level >= len(zoomLevels) || level == z.level {
		return
	}
	if err := os.Setenv(scaleVariable, fmt.Sprint(z.base*zoomLevels[level])); err != nil {
		z.status.say(err.Error(), false)
		return
	}
	size := z.window.Canvas().Size()
	if isLargerThanNeeded := size.Width > windowSize.Width+gap || size.Height > windowSize.Height+gap; isLargerThanNeeded {
		z.chosenSize = scaled(size, zoomLevels[z.level])
	}
	z.level = level
	z.settings.SetTheme(z.settings.Theme())
	z.window.Resize(scaled(z.chosenSize, 1/zoomLevels[level]).Max(windowSize))
	z.status.say(fmt.Sprintf("The zoom is %.0f%%.", zoomLevels[level]*100), true)
}

func scaled(size fyne.Size, factor float32) fyne.Size {
	return fyne.NewSize(size.Width*factor, size.Height*factor)
}
