//go:build unix

// Package pgtest gives a test a PostgreSQL server of its own, in a temporary folder and on loopback.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Password is that of the server's one user. It must never show in a message.
const Password = "hunter2"

// Server is a running PostgreSQL.
type Server struct {
	t            testing.TB
	bin, folder  string
	port         int
	unprivileged *syscall.Credential // PostgreSQL refuses to run as root
}

// Start returns a server that ends with the test. With -short it skips the test.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{t: t, bin: findPrograms(t)}
	s.makeFolder()
	s.port = s.freePort()

	s.check(os.WriteFile(filepath.Join(s.folder, "password"), []byte(Password), 0o644))
	s.check(s.run("initdb", "-D", "data", "-U", "desk", "--pwfile", "password", "-A", "scram-sha-256",
		"-E", "UTF8", "--no-locale", "--no-sync"))
	t.Cleanup(func() { _ = s.run("pg_ctl", "stop", "-D", "data", "-m", "immediate") }) // the test may have stopped it
	s.Resume()
	return s
}

// findPrograms returns the folder of PostgreSQL's programs. Without one the test is skipped, or in CI fails.
func findPrograms(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that need PostgreSQL")
	}
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		return filepath.Dir(debian[0])
	}
	initdb, err := exec.LookPath("initdb")
	if err != nil {
		const missing = "PostgreSQL is not installed; `make test` installs it"
		if os.Getenv("CI") == "true" {
			t.Fatal(missing)
		}
		t.Skip(missing)
	}
	return filepath.Dir(initdb)
}

func (s *Server) makeFolder() {
	folder, err := os.MkdirTemp("", "mcpdesk-postgres") // another user cannot enter the test's own folder
	s.check(err)
	s.folder = folder
	s.t.Cleanup(func() { os.RemoveAll(folder) })
	if os.Geteuid() == 0 {
		const nobody = 65534
		s.unprivileged = &syscall.Credential{Uid: nobody, Gid: nobody}
		s.check(os.Chown(folder, nobody, nobody))
	}
}

func (s *Server) freePort() int {
	listener, err := new(net.ListenConfig).Listen(s.t.Context(), "tcp", "127.0.0.1:0")
	s.check(err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *Server) run(program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, filepath.Join(s.bin, program), args...)
	command.Dir = s.folder
	command.Env = []string{"PATH=/usr/bin:/bin"}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: s.unprivileged}
	if output, err := command.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.folder, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, log)
	}
	return nil
}

// Crash ends the server with no clean shutdown.
func (s *Server) Crash() { s.check(s.run("pg_ctl", "stop", "-D", "data", "-m", "immediate")) }

// Resume starts the server, and waits until it answers.
func (s *Server) Resume() {
	s.check(s.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", fmt.Sprintf("-h 127.0.0.1 -p %d -k ''", s.port)))
}

// URL leads to a database of the server.
func (s *Server) URL(database string) string {
	return fmt.Sprintf("postgres://desk:%s@127.0.0.1:%d/%s", Password, s.port, database)
}

// NewDatabase returns the URL of an empty database. options go on the end of CREATE DATABASE.
func (s *Server) NewDatabase(options ...string) string {
	name := "d" + strings.ToLower(rand.Text())
	Execute(s.t, s.URL("postgres"), "CREATE DATABASE "+name+" TEMPLATE template0 "+strings.Join(options, " "))
	return s.URL(name)
}

// Execute runs SQL behind the store's back.
func Execute(t testing.TB, url, statement string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err == nil {
		defer conn.Close(t.Context())
		_, err = conn.Exec(t.Context(), statement)
	}
	if err != nil {
		t.Fatal(err)
	}
}
