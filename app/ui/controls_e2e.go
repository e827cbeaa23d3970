//go:build cgo && e2e

package ui

import (
	"context"
	"encoding/json"
	"log"
	"net"
	"os"
	"slices"
	_ "unsafe" // for go:linkname

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// controlsVariable names the Unix socket on which the window tells a test where its controls are.
const controlsVariable = "MCPDESK_E2E_CONTROLS"

// reportedControl is something on screen that can be clicked or focused.
type reportedControl struct {
	// Names are the text that it shows, which for an empty field is its placeholder, and its label unless it is a button.
	Names    []string
	X, Y     int // its centre, in the window's pixels
	Focused  bool
	Disabled bool
}

// reportControls answers each connection with the window's controls, as JSON. It takes no input and changes nothing:
// a test still has to click and type for real. Only the build with the tag e2e has it.
func reportControls(ctx context.Context, window fyne.Window) {
	address := os.Getenv(controlsVariable)
	if address == "" {
		return
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", address)
	if err != nil {
		log.Printf("the window cannot report its controls: %v", err)
		return
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			var controls []reportedControl
			fyne.DoAndWait(func() { controls = controlsOn(window.Canvas()) })
			_ = json.NewEncoder(connection).Encode(controls) // the test reports an answer that it cannot read
			connection.Close()
		}
	}()
}

// controlsOn lists the controls that a click can reach: those of the topmost dialog, if one is open.
func controlsOn(screen fyne.Canvas) []reportedControl {
	roots := []fyne.CanvasObject{screen.Content()}
	if overlay := screen.Overlays().Top(); overlay != nil {
		roots = childrenOf(overlay) // it takes clicks itself, but is only a frame
	}
	finder := controlFinder{screen: screen}
	for _, root := range roots {
		finder.visit(root, fyne.Position{}, []screenArea{{size: screen.Size()}})
	}
	return finder.found
}

type controlFinder struct {
	screen    fyne.Canvas
	lastLabel string // the first line of the last text before the current object
	found     []reportedControl
}

// visit searches an object whose parent is at origin. viewports are the window and each scrolling area around it.
func (f *controlFinder) visit(object fyne.CanvasObject, origin fyne.Position, viewports []screenArea) {
	if !object.Visible() {
		return
	}
	area := screenArea{corner: origin.Add(object.Position()), size: object.Size()}
	switch object.(type) {
	case *widget.RichText, *widget.Label:
		f.lastLabel = firstTextIn(object)
		return
	case *widget.PopUpMenu: // it takes clicks, but is only the frame of its items
	case fyne.Tappable, fyne.Focusable:
		if !slices.ContainsFunc(childrenOf(object), isGridRow) { // the list's item is covered by its row's own spots
			f.add(object, area.centre(), viewports)
		}
	case fyne.Scrollable:
		viewports = append([]screenArea{area}, viewports...)
	}
	label := f.lastLabel
	for _, child := range childrenOf(object) {
		f.visit(child, area.corner, viewports)
	}
	if _, isControl := object.(fyne.Focusable); isControl {
		f.lastLabel = label // a control's own text labels nothing else
	}
}

func (f *controlFinder) add(object fyne.CanvasObject, centre fyne.Position, viewports []screenArea) {
	for _, viewport := range viewports {
		if !viewport.contains(centre) {
			return
		}
	}
	var control reportedControl
	if spot, isInGrid := object.(*gridSpot); isInGrid {
		control.Names = append(control.Names, spot.label)
	} else if _, isGrid := object.(*gridList); isGrid {
		control.Names = append(control.Names, "The grid")
	} else if shown := firstTextIn(object); shown != "" {
		control.Names = append(control.Names, shown)
	}
	focusable, isFocusable := object.(fyne.Focusable)
	if isFocusable && takesLabel(object) && f.lastLabel != "" {
		control.Names = append(control.Names, f.lastLabel)
	}
	control.X, control.Y = f.screen.PixelCoordinateForPosition(centre)
	control.Focused = isFocusable && focusable == f.screen.Focused()
	if disableable, ok := object.(fyne.Disableable); ok {
		control.Disabled = disableable.Disabled()
	}
	f.found = append(f.found, control)
}

func isGridRow(object fyne.CanvasObject) bool {
	switch object.(type) {
	case *gridRow, *tableRow:
		return true
	}
	return false
}

// takesLabel is false for a control that its own text names.
func takesLabel(control fyne.CanvasObject) bool {
	switch control.(type) {
	case *widget.Button, *dialogButton, *tickBox, *gridList:
		return false
	}
	return true
}

// firstTextIn is the first line of text that the object draws.
func firstTextIn(object fyne.CanvasObject) string {
	if !object.Visible() {
		return ""
	}
	if drawn, isText := object.(*canvas.Text); isText {
		return drawn.Text
	}
	for _, child := range childrenOf(object) {
		if first := firstTextIn(child); first != "" {
			return first
		}
	}
	return ""
}

func childrenOf(object fyne.CanvasObject) []fyne.CanvasObject {
	switch object := object.(type) {
	case *fyne.Container:
		return object.Objects
	case fyne.Widget:
		return rendererOf(object).Objects()
	}
	return nil
}

// rendererOf is the renderer that draws the widget. Fyne exports this only from its test package,
// and importing that would start a second, fake app inside the program under test.
//
//go:linkname rendererOf fyne.io/fyne/v2/internal/cache.Renderer
func rendererOf(fyne.Widget) fyne.WidgetRenderer

type screenArea struct {
	corner fyne.Position
	size   fyne.Size
}

func (a screenArea) centre() fyne.Position { return a.corner.AddXY(a.size.Width/2, a.size.Height/2) }

func (a screenArea) contains(point fyne.Position) bool {
	offset := point.Subtract(a.corner)
	return offset.X >= 0 && offset.X < a.size.Width && offset.Y >= 0 && offset.Y < a.size.Height
}
