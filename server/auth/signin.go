package auth

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// SignInLife is how long a sign-in lasts, however much it is used.
const SignInLife = 8 * time.Hour

// SignIns knows which sign-ins are open, by their digests.
type SignIns interface {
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
