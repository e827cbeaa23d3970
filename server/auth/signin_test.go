package auth

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// lastingSignIns never lets one expire, so only the token's own end can.
type lastingSignIns map[string]bool

func (s lastingSignIns) StartSession(_ context.Context, digest string, _ time.Duration) error {
	s[digest] = true
	return nil
}

func (s lastingSignIns) UseSession(_ context.Context, digest string, _ time.Duration) (bool, error) {
	return s[digest], nil
}

func (s lastingSignIns) EndSession(_ context.Context, digest string) error {
	delete(s, digest)
	return nil
}

func TestASignInExpiresHoweverMuchItIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		user, _ := ProcessUser("ann", "secret", []Scope{Admin}, Environment)
		gate, accounts := NewGate(&MemoryMeter{}, lastingSignIns{}, ""), Accounts{Users: []User{user}}
		token, err := gate.SignIn(t.Context(), gate.Recognise(RequestInfo{Username: "ann", Password: "secret"}, accounts), accounts)
		if err != nil {
			t.Fatal(err)
		}
		holds := func(token string) bool {
			caller, _ := gate.Identify(t.Context(), RequestInfo{SignIn: token}, accounts)
			return caller.Holds(Admin)
		}
		_, rest, _ := strings.Cut(token, ".")
		if prolonged := fmt.Sprint(time.Now().Add(100*time.Hour).Unix(), ".", rest); holds(prolonged) {
			t.Error("a token with a later end works")
		}
		for hour := range 10 {
			if got := holds(token); got != (hour < 8) {
				t.Errorf("after %d hours it holds: %v", hour, got)
			}
			time.Sleep(time.Hour)
		}
	})
}
