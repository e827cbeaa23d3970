//go:build linux

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// startBroker runs Mosquitto on a port, for the user desk alone.
func (s *sandbox) startBroker(port string) (stop func()) {
	program := "/usr/sbin/mosquitto" // not on an ordinary user's PATH
	if _, err := os.Stat(program); err != nil {
		program = need(s.t, "mosquitto")
	}
	check(s.t, exec.Command(need(s.t, "mosquitto_passwd"), "-b", "-c", s.path("passwords"), "desk", "broker-secret").Run())
	s.write("broker.conf", fmt.Sprintf("listener %s 127.0.0.1\nuser root\npassword_file %s\n", port, s.path("passwords")))
	broker := s.command(program, "-c", s.path("broker.conf"))
	check(s.t, broker.Start())
	stop = func() {
		_ = broker.Process.Kill() // it may have been stopped already
		_ = broker.Wait()
	}
	s.t.Cleanup(stop)
	eventually(s.t, "the broker", func() bool {
		connection, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && connection.Close() == nil
	})
	return stop
}

func TestEventsReachMosquittoThroughOutages(t *testing.T) {
	t.Parallel()
	s, port, subscriber := newSandbox(t, staticBuild(t)), freePort(t), need(t, "mosquitto_sub")
	wantRetained := func(topic, want string) {
		t.Helper()
		got, err := exec.Command(subscriber, "-h", "127.0.0.1", "-p", port, "-u", "desk", "-P", "broker-secret", "-t", topic, "-C", "1", "-W", "30").CombinedOutput()
		if err != nil || !strings.Contains(string(got), want) || !strings.HasPrefix(string(got), `{"id":`) {
			t.Fatalf("%s: %v, %s; want %s", topic, err, got, want)
		}
	}
	stop := s.startBroker(port)
	first := s.adminOverStdio()
	first.mustCall(t, "update_settings", `{"events":["tickets","logs"]}`)
	for _, password := range []string{"wrong", "broker-secret"} {
		got := first.mustCall(t, "set_mqtt", fmt.Sprintf(`{"url":"mqtt://127.0.0.1:%s","topicPrefix":"desk","username":"desk","password":%q,"retain":true,"test":true}`, port, password))
		if strings.Contains(got, `"test":{"ok":true`) == (password == "wrong") {
			t.Fatalf("with the password %s: %s", password, got)
		}
	}
	second := s.adminOverStdio()
	second.mustCall(t, "create_ticket", `{"subject":"For the broker","body":"b"}`)
	wantRetained("desk/tickets/TCK-1004", "For the broker")

	stop()
	second.mustCall(t, "push_log", `{"message":"while it was down","topic":"a"}`)
	stop = s.startBroker(port)
	wantRetained("desk/logs/a", "while it was down")

	stop()
	second.mustCall(t, "push_log", `{"message":"after the publisher was killed","topic":"b"}`)
	first.kill()
	s.startBroker(port)
	wantRetained("desk/logs/b", "after the publisher was killed")
}
