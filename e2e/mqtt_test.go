//go:build linux

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// startBroker runs Mosquitto on a port, for the user desk alone. moreConfig may add listeners.
func (s *sandbox) startBroker(port string, moreConfig ...string) (stop func()) {
	program := "/usr/sbin/mosquitto" // not on an ordinary user's PATH
	if _, err := os.Stat(program); err != nil {
		program = need(s.t, "mosquitto")
	}
	check(s.t, exec.Command(need(s.t, "mosquitto_passwd"), "-b", "-c", s.path("passwords"), "desk", "broker-secret").Run())
	// The plain listener comes last, so that the others are open by the time that it answers.
	s.write("broker.conf", fmt.Sprintf("user root\npassword_file %s\n%s\nlistener %s 127.0.0.1\n",
		s.path("passwords"), strings.Join(moreConfig, "\n"), port))
	broker := s.command(program, "-c", s.path("broker.conf"))
	check(s.t, broker.Start())
	stop = func() { killAndWait(broker) }
	s.t.Cleanup(stop)
	eventually(s.t, "the broker", func() bool {
		connection, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && connection.Close() == nil
	})
	return stop
}

func wantRetained(t *testing.T, port, topic, want string) {
	t.Helper()
	got, err := exec.Command(need(t, "mosquitto_sub"),
		"-h", "127.0.0.1", "-p", port, "-u", "desk", "-P", "broker-secret", "-t", topic, "-C", "1", "-W", "30").CombinedOutput()
	if err != nil || !strings.Contains(string(got), want) || !strings.HasPrefix(string(got), `{"id":`) {
		t.Fatalf("%s: %v, %s; want %s", topic, err, got, want)
	}
}

func TestEventsReachMosquittoThroughOutages(t *testing.T) {
	t.Parallel()
	s, port := newSandbox(t, staticBuild(t)), freePort(t)
	stop := s.startBroker(port)
	first := s.adminOverStdio()
	first.mustCall(t, "update_settings", `{"events":["tickets","logs"]}`)
	for _, password := range []string{"wrong", "broker-secret"} {
		const arguments = `{"url":"mqtt://127.0.0.1:%s","topicPrefix":"desk","username":"desk","password":%q,"retain":true,"test":true}`
		got := first.mustCall(t, "set_mqtt", fmt.Sprintf(arguments, port, password))
		if strings.Contains(got, `"test":{"ok":true`) == (password == "wrong") {
			t.Fatalf("with the password %s: %s", password, got)
		}
	}
	second := s.adminOverStdio()
	second.mustCall(t, "create_ticket", `{"subject":"For the broker","body":"b"}`)
	wantRetained(t, port, "desk/tickets/TCK-1004", "For the broker")

	stop()
	second.mustCall(t, "push_log", `{"message":"while it was down","topic":"a"}`)
	stop = s.startBroker(port)
	wantRetained(t, port, "desk/logs/a", "while it was down")

	stop()
	second.mustCall(t, "push_log", `{"message":"after the publisher was killed","topic":"b"}`)
	first.kill()
	s.startBroker(port)
	wantRetained(t, port, "desk/logs/b", "after the publisher was killed")
}

// writeCertificate saves the self-signed certificate for 127.0.0.1 that httptest has, and its key.
func (s *sandbox) writeCertificate() (certificateFile, keyFile string) {
	holder := httptest.NewTLSServer(nil)
	defer holder.Close()
	key := must[[]byte](s.t)(x509.MarshalPKCS8PrivateKey(holder.TLS.Certificates[0].PrivateKey))
	s.write("certificate.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: holder.Certificate().Raw})))
	s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	return s.path("certificate.pem"), s.path("key.pem")
}

func TestEventsReachMosquittoOverTLSAndWebSocket(t *testing.T) {
	t.Parallel()
	s := newSandbox(t, staticBuild(t))
	certificate, key := s.writeCertificate()
	plainPort := freePort(t)
	ports := map[string]string{"mqtts": freePort(t), "ws": freePort(t), "wss": freePort(t)}
	withTLS := fmt.Sprintf("certfile %s\nkeyfile %s", certificate, key)
	const withWebSocket = "protocol websockets\nsocket_domain ipv4"
	s.startBroker(plainPort,
		"listener "+ports["mqtts"]+" 127.0.0.1", withTLS,
		"listener "+ports["ws"]+" 127.0.0.1", withWebSocket,
		"listener "+ports["wss"]+" 127.0.0.1", withWebSocket, withTLS)
	setBroker := func(admin *stdioClient, scheme string) string {
		const arguments = `{"url":"%s://127.0.0.1:%s","topicPrefix":"desk","username":"desk","password":"broker-secret","retain":true}`
		return admin.mustCall(t, "set_mqtt", fmt.Sprintf(arguments, scheme, ports[scheme]))
	}

	distrusting := s.adminOverStdio()
	for _, scheme := range []string{"mqtts", "wss"} {
		got := setBroker(distrusting, scheme)
		wantIn(t, got, `"state":"failing"`)
		wantIn(t, got, "certificate signed by unknown authority")
	}
	distrusting.leave()

	s.env = append(s.env, "SSL_CERT_FILE="+certificate)
	admin := s.adminOverStdio()
	wantIn(t, setBroker(admin, "mqtts"), `"state":"idle"`)
	admin.mustCall(t, "update_settings", `{"events":["logs"]}`)
	for scheme := range ports {
		wantIn(t, setBroker(admin, scheme), `"state":"publishing"`)
		admin.mustCall(t, "push_log", fmt.Sprintf(`{"message":"over %s","topic":%q}`, scheme, scheme))
		wantRetained(t, plainPort, "desk/logs/"+scheme, "over "+scheme)
	}

	moved := s.run("events", "mqtt", "url=mqtt://127.0.0.1:"+plainPort)
	wantIn(t, moved, "Nothing reaches mqtt://127.0.0.1:"+plainPort)
	wantIn(t, moved, "give the password again")
}
