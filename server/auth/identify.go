package auth

import (
	"context"
	"slices"
	"time"

	"mcpdesk/assets"
)

// Wrong passwords allowed in a guessWindow.
const (
	guessesPerName    = 10 // for one user name from one address
	guessesPerAddress = 100
	guessWindow       = time.Minute
)

// published are the passwords that the manual prints.
var published = []string{assets.DefaultAdmin, "demo-pass"}

// Identify finds who a request is from. The first user that fits counts, and the last key: a stored key
// keeps its scopes, and can be revoked, even where it was also given to a process as its own.
func (g *Gate) Identify(ctx context.Context, info RequestInfo, accounts ...Accounts) (Caller, error) {
	if info.SignIn != "" && info.Key == "" && !info.hasLogin() && !info.Unreadable {
		return g.resume(ctx, info, accounts)
	}
	caller := g.Recognise(info, accounts...)
	if !info.hasLogin() || info.misusesPublishedPassword() {
		return caller, nil
	}
	if !caller.Authenticated() {
		// One at a time: it bounds the hash's memory, and parallel guesses cannot outrun the count.
		g.hashing.Lock()
		defer g.hashing.Unlock()
	}
	wait, err := g.countGuesses(ctx, info, 0)
	if err != nil || wait > 0 {
		caller = anonymous(info)
		caller.Problem = caller.denyFor(wait,
			"Too many wrong passwords: the limit is %d a minute for a user name.", guessesPerName)
		return caller, err
	}
	// Another call may have proved the same login while this one waited.
	caller = g.Recognise(info, accounts...)
	if caller.Authenticated() {
		return caller, nil
	}
	if user := findUser(info.Username, accounts); passwordFits(info.Password, user.Hash) {
		g.proven.Store(user.Name, Digest(user.Hash+info.Password))
		return g.Recognise(info, accounts...), nil
	}
	_, err = g.countGuesses(ctx, info, 1)
	return caller, err
}

// Recognise is Identify for a stream that is already open. It knows only the passwords that
// Identify has proved, so it is quick and counts no guess.
func (g *Gate) Recognise(info RequestInfo, accounts ...Accounts) Caller {
	caller := anonymous(info)
	problem := func(reason string) Caller {
		caller.Problem = caller.deny(Unauthorized, caller.howToSignIn(), "%s", reason)
		return caller
	}
	switch {
	case info.Unreadable:
		return problem("The Authorization header is neither Bearer with a key nor Basic with a login.")
	case info.Key != "":
		key, found := findKey(info.Key, accounts)
		if !found {
			return problem("The API key is not known to this server.")
		}
		if state := key.State(time.Now()); state != "active" {
			return problem("The API key is " + state + ".")
		}
		return caller.asKey(key)
	case info.misusesPublishedPassword():
		caller.Problem = caller.deny(Unauthorized,
			"Use a key, or a password that is not published. The server's owner sets one with "+
				"`mcpdesk config admin-password generate`, or with ADMIN_PASSWORD.",
			"That password is published in the manual, so it works only for the account that runs the server, on its own machine.")
	case info.hasLogin():
		user := findUser(info.Username, accounts)
		proof, _ := g.proven.Load(user.Name)
		if !equal(user.Hash, Digest(composed(info.Password))) && proof != Digest(user.Hash+info.Password) {
			return problem("The user name or password is wrong.")
		}
		return caller.asUser(user)
	}
	return caller
}

// misusesPublishedPassword reports whether a published password is being tried by anyone but the local owner.
func (info RequestInfo) misusesPublishedPassword() bool {
	return !info.Local && slices.Contains(published, info.Password)
}

func anonymous(info RequestInfo) Caller {
	return Caller{RequestInfo: info, Principal: "anonymous", ID: anonymousPrefix + info.Address, Scopes: []Scope{}}
}

// countGuesses adds wrong guesses to the counts, and says how long to wait if one is used up.
func (g *Gate) countGuesses(ctx context.Context, info RequestInfo, wrong int) (wait time.Duration, _ error) {
	for name, allowed := range map[string]int{
		"guesses " + info.Address: guessesPerAddress,
		"guesses " + info.Address + " " + Digest(UserName(info.Username)): guessesPerName,
	} {
		count, left, err := g.meter.Add(ctx, name, wrong, guessWindow)
		if err != nil {
			return 0, err
		}
		if count >= allowed {
			wait = max(wait, left)
		}
	}
	return wait, nil
}

func findUser(name string, accounts []Accounts) User {
	name = UserName(name)
	for _, set := range accounts {
		if i := slices.IndexFunc(set.Users, func(u User) bool { return u.Name == name }); i >= 0 {
			return set.Users[i]
		}
	}
	return User{}
}

func findKey(secret string, accounts []Accounts) (Key, bool) {
	hash := Digest(secret)
	for _, set := range slices.Backward(accounts) {
		if i := slices.IndexFunc(set.Keys, func(k Key) bool { return k.Hash == hash }); i >= 0 {
			return set.Keys[i], true
		}
	}
	return Key{}, false
}
