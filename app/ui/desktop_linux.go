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
	if err != nil {
		return nil, err
	}
	if err := bus.Auth(nil); err != nil {
		return nil, err
	}
	return bus, bus.Hello()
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
func trayIsShown() bool {
	var hasPanel bool
	err := callBus("org.freedesktop.DBus", "/org/freedesktop/DBus", "NameHasOwner", &hasPanel, "org.kde.StatusNotifierWatcher")
	return err == nil && hasPanel
}

var lastNotification atomic.Uint32

// notify shows a notification in place of our last one, and reports whether the desktop took it.
// Fyne's own never expire, and do not say when there is nothing to show them.
func notify(message string) bool {
	const noIcon = ""
	const defaultTimeout = int32(-1)
	noActions := []string{}
	noHints := map[string]dbus.Variant{}
	var id uint32
	err := callBus("org.freedesktop.Notifications", "/org/freedesktop/Notifications", "Notify", &id,
		assets.AppName, lastNotification.Load(), noIcon,
		assets.AppName, html.EscapeString(message), noActions, noHints, defaultTimeout)
	lastNotification.Store(id)
	return err == nil
}

// menuText keeps an underscore from being taken for an access key.
func menuText(text string) string { return strings.ReplaceAll(text, "_", "__") }
