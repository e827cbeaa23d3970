//go:build linux

package e2e

import "testing"

// These tests check that the desk's settings show what is really in force.

func TestTheEventsPageShowsTheBrokersRealState(t *testing.T) {
	s, b := browseServer(t)
	port, otherPort := freePort(t), freePort(t)
	save := func(outcome string) {
		t.Helper()
		b.click("#save-mqtt")
		b.await("output", outcome)
	}
	b.signIn("/admin/events", "demo", "demo")
	b.fill("#mqtt [name=url]", "mqtt://127.0.0.1:"+port)
	b.fill("#mqtt [name=username]", "desk")
	b.fill("#mqtt [name=password]", "broker-secret")
	save("Saved, but the broker did not take the connection.")
	b.await("#broker-state .failing", "connection refused")
	b.wantValue("#mqtt [name=password]", "")

	s.startBroker(port, "listener "+otherPort+" 127.0.0.1")
	b.click("#mqtt [name=test]")
	save("The broker took a test message")
	b.await("#broker-state .idle", "no kind of event is switched on")
	b.click("#kinds [value=logs]")
	b.click("#save-kinds")
	b.await("#broker-state .publishing", port)

	b.fill("#mqtt [name=url]", "mqtt://127.0.0.1:"+otherPort)
	save("type the password again")
	wantIn(t, s.run("events", "mqtt"), "published to mqtt://127.0.0.1:"+port)
	b.fill("#mqtt [name=password]", "broker-secret")
	save("Saved.")
	b.await("#broker-state .publishing", otherPort)

	b.fill("#mqtt [name=url]", "mqtt://127.0.0.1:"+port)
	save("type the password again")
	b.click("#no-password input")
	save("Saved, but the broker did not take the connection.")
	b.await("#broker-state .failing", "not Authorized")
}

func TestAfterAnImportTheFormsShowWhatHolds(t *testing.T) {
	s, b := browseServer(t)
	b.signIn("/admin/settings", "demo", "demo")
	b.fill("#limits [name='rateLimit.limit']", "600")
	b.await("#limits .draft:not([hidden])", "Not saved yet")
	s.run("settings", "set", "authMode=all")
	b.await("#export", `"authMode": "all"`)
	b.wantValue("#limits [name=authMode]", "all")

	b.fill("#import [name=settings]", `{"authMode":"write","rateLimit":{"limit":7},"mqtt":{"qos":2,"retain":false}}`)
	b.click("#import button")
	shown := b.await("output", "The settings are imported.")
	wantIn(t, shown, "Skipped: mqtt.qos. ")
	wantIn(t, shown, "The unsaved changes above were dropped.")
	b.wantValue("#limits [name=authMode]", "write")
	b.wantValue("#limits [name='rateLimit.limit']", "7")

	s.run("events", "on", "logs")
	b.open("/tools#update_settings")
	b.click("#credential [name=signedIn]")
	b.fill("#update_settings [name=events]", "[]\r")
	b.await("#update_settings output", `"events": []`)
}
