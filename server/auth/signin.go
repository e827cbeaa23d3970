package auth

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// SignInLife is how long a sign-in lasts, however much it is used.
	SignInLife = 8 * time.Hour
	maxSignIns = 2_000
)

// signIns knows which sign-ins are open, by their digests. A Meter that replicas share is one too.
type signIns interface {
	StartSession(ctx context.Context, digest string, life time.Duration) error
	UseSession(ctx context.Context, digest string, life time.Duration) (open bool, err error)
	EndSession(ctx context.Context, digest string) error
}

// SignIn returns the token by which a browser stays the caller, who must be authenticated.
// It reads END.ACCOUNT.RANDOM, and is kept only as a digest.
func (g *Gate) SignIn(ctx context.Context, caller Caller, accounts ...Accounts) (string, error) {
	token := fmt.Sprintf("%d.%s.%s", time.Now().Add(SignInLife).Unix(), base64.RawURLEncoding.EncodeToString([]byte(caller.ID)), rand.Text())
	_, digest := holderOf(RequestInfo{SignIn: token}, accounts)
	return token, g.signIns.StartSession(ctx, digest, SignInLife)
}

// SignOut ends the request's sign-in, if it has one.
func (g *Gate) SignOut(ctx context.Context, info RequestInfo, accounts ...Accounts) error {
	_, digest := holderOf(info, accounts)
	return g.signIns.EndSession(ctx, digest)
}

// resume finds who signed in. A sign-in that has ended is no fault: its caller is anonymous again.
func (g *Gate) resume(ctx context.Context, info RequestInfo, accounts []Accounts) (Caller, error) {
	caller, digest := holderOf(info, accounts)
	if !caller.Authenticated() {
		return caller, nil
	}
	if open, err := g.signIns.UseSession(ctx, digest, SignInLife); err != nil || !open {
		return anonymous(info), err
	}
	caller.SignedIn = true
	return caller, nil
}

// holderOf is who a token claims to be. The digest covers the account's secret, so a new password ends its sign-ins.
func holderOf(info RequestInfo, accounts []Accounts) (_ Caller, digest string) {
	caller := anonymous(info)
	parts := strings.Split(info.SignIn, ".")
	if end, err := strconv.ParseInt(parts[0], 10, 64); err != nil || len(parts) != 3 || time.Now().Unix() >= end {
		return caller, ""
	}
	id, _ := base64.RawURLEncoding.DecodeString(parts[1]) // a wrong one names no account
	for _, set := range accounts {
		for _, user := range set.Users {
			if claimed := caller.asUser(user); claimed.ID == string(id) {
				return claimed, Digest("sign-in " + info.SignIn + " " + user.Hash)
			}
		}
		for _, key := range set.Keys {
			if claimed := caller.asKey(key); claimed.ID == string(id) && key.State(time.Now()) == "active" {
				return claimed, Digest("sign-in " + info.SignIn + " " + key.Hash)
			}
		}
	}
	return caller, ""
}

// ownSignIns is signIns for one process. Past its limit the oldest gives way.
type ownSignIns struct {
	mu   sync.Mutex
	ends map[string]time.Time
}

func (s *ownSignIns) StartSession(_ context.Context, digest string, life time.Duration) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	oldest := time.Now().Add(life)
	for _, end := range s.ends {
		if end.Before(oldest) {
			oldest = end
		}
	}
	if len(s.ends) >= maxSignIns {
		maps.DeleteFunc(s.ends, func(_ string, end time.Time) bool { return end.Equal(oldest) })
	}
	s.ends[digest] = time.Now().Add(life)
	return nil
}

func (s *ownSignIns) UseSession(_ context.Context, digest string, _ time.Duration) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Now().Before(s.ends[digest]), nil
}

func (s *ownSignIns) EndSession(_ context.Context, digest string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.ends, digest)
	return nil
}
