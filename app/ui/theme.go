//go:build cgo

package ui

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcpdesk/assets"
)

var (
	appIcon       = fyne.NewStaticResource("app.png", assets.AppIcon)
	runningIcon   = fyne.NewStaticResource("running.png", assets.RunningIcon)
	stoppedIcon   = fyne.NewStaticResource("stopped.png", assets.StoppedIcon)
	attentionIcon = fyne.NewStaticResource("attention.png", assets.AttentionIcon)
)

const (
	colorCard  fyne.ThemeColorName = "card"
	colorMuted                     = theme.ColorNamePlaceHolder

	gap float32 = 12 // between cards, and around a page
)

// palette has each colour for the light theme, then the dark, as RGBA.
var palette = map[fyne.ThemeColorName]struct{ light, dark uint32 }{
	theme.ColorNameBackground:          {0xf3f4f8ff, 0x14161cff},
	colorCard:                          {0xffffffff, 0x1e212aff},
	theme.ColorNameOverlayBackground:   {0xffffffff, 0x1e212aff},
	theme.ColorNameMenuBackground:      {0xffffffff, 0x282c38ff},
	theme.ColorNameSeparator:           {0xdfe2eaff, 0x323744ff},
	theme.ColorNameForeground:          {0x1b1e27ff, 0xe8eaf0ff},
	colorMuted:                         {0x5c6373ff, 0xa0a7b8ff},
	theme.ColorNameDisabled:            {0x969cabff, 0x6b7283ff},
	theme.ColorNameButton:              {0xe4e7f0ff, 0x2e3341ff},
	theme.ColorNameDisabledButton:      {0xeceef3ff, 0x22252fff},
	theme.ColorNameInputBackground:     {0xeceef5ff, 0x282c38ff},
	theme.ColorNameInputBorder:         {0xb9bfceff, 0x4a5163ff},
	theme.ColorNamePrimary:             {0x4353d8ff, 0x6673f0ff},
	theme.ColorNameForegroundOnPrimary: {0xffffffff, 0xffffffff},
	theme.ColorNameFocus:               {0x7f8bf566, 0xaab2ff66},
	theme.ColorNameSelection:           {0x4353d82a, 0x6673f048},
	theme.ColorNameSuccess:             {0x17794aff, 0x52c98bff},
	theme.ColorNameWarning:             {0xa86400ff, 0xf0b040ff},
	theme.ColorNameError:               {0xc4302fff, 0xff8580ff},
}

// deskTheme is Fyne's theme in our colours. choice is the theme setting.
type deskTheme struct {
	fyne.Theme
	choice string
}

func newTheme(choice string) fyne.Theme { return deskTheme{theme.DefaultTheme(), choice} }

func (t deskTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	variant = t.chosenVariant(variant)
	shades, isOurs := palette[name]
	if !isOurs {
		return t.Theme.Color(name, variant)
	}
	rgba := shades.light
	if variant == theme.VariantDark {
		rgba = shades.dark
	}
	return color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
}

// chosenVariant follows the system only if the setting names neither light nor dark.
func (t deskTheme) chosenVariant(system fyne.ThemeVariant) fyne.ThemeVariant {
	switch {
	case t.choice == "light":
		return theme.VariantLight
	case t.choice == "dark", system == theme.VariantDark:
		return theme.VariantDark
	default:
		return theme.VariantLight
	}
}

// Icon gives the arrow of a drop-down anew each time. Fyne redraws it only when it is another
// resource, so it would keep its colour when the theme changes.
func (t deskTheme) Icon(name fyne.ThemeIconName) fyne.Resource {
	if name == theme.IconNameArrowDropDown {
		return theme.NewThemedResource(t.Theme.Icon(name))
	}
	return t.Theme.Icon(name)
}

func (t deskTheme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameInputRadius, theme.SizeNameSelectionRadius:
		return 6
	case theme.SizeNameCaptionText:
		return 12.5
	case theme.SizeNameLineSpacing:
		return 2
	case theme.SizeNameInnerPadding:
		return 7
	}
	return t.Theme.Size(name)
}
