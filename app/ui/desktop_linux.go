//go:build cgo

package ui

import (
	"context"
	"html"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"mcpdesk/assets"
)

var sessionBus = sync.OnceValues(func() (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err == nil {
		err = bus.Auth(nil)
	}
	if err == nil {
		err = bus.Hello()
	}
	return bus, err
})

func callBus(name string, path dbus.ObjectPath, method string, result any, args ...any) error {
	bus, err := sessionBus()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	return bus.Object(name, path).CallWithContext(ctx, name+"."+method, 0, args...).Store(result)
}

// canHaveTray is true even before the panel is up, as at login: the icon appears when it is.
func canHaveTray() bool {
	_, err := sessionBus()
	return err == nil
}

// trayIsShown reports whether a panel shows tray icons now.
func trayIsShown() (shown bool) {
	return callBus("org.freedesktop.DBus", "/org/freedesktop/DBus", "NameHasOwner", &shown, "org.kde.StatusNotifierWatcher") == nil && shown
}

var lastNotification atomic.Uint32

// notify shows a notification in place of our last one, and reports whether the desktop took it.
// Fyne's own never expire, and do not say when there is nothing to show them.
func notify(message string) bool {
	const desktopsTimeout = int32(-1)
	var id uint32
	err := callBus("org.freedesktop.Notifications", "/org/freedesktop/Notifications", "Notify", &id,
		assets.AppName, lastNotification.Load(), "", assets.AppName, html.EscapeString(message), []string{}, map[string]dbus.Variant{}, desktopsTimeout)
	lastNotification.Store(id)
	return err == nil
}

// menuText keeps an underscore from being taken for an access key.
func menuText(text string) string { return strings.ReplaceAll(text, "_", "__") }
