package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/store"
)

// accountHandlers manages users and API keys.
type accountHandlers struct {
	store       *store.Store
	ownAccounts func() auth.Accounts
}

type createUserArgs struct {
	Username string       `json:"username" jsonschema:"the name to sign in with"`
	Password string       `json:"password" jsonschema:"stored hashed, and never shown"`
	Scopes   []auth.Scope `json:"scopes" jsonschema:"write and pii each include read; admin includes all"`
}

type userResult struct {
	outcome
	User auth.User `json:"user"`
}

func (h accountHandlers) createUser(ctx context.Context, args createUserArgs) (userResult, error) {
	user, err := auth.NewUser(args.Username, args.Password, args.Scopes)
	if err != nil {
		return userResult{}, err
	}
	if err := h.refuseOwnUser(user.Name); err != nil {
		return userResult{}, err
	}
	added, err := h.store.AddUser(ctx, user)
	if err != nil {
		return userResult{}, err
	}
	if !added {
		return userResult{}, desk.Refuse("Choose another name, or call delete_user first.", "The user %s exists already.", desk.Quote(user.Name))
	}
	const next = "The user can sign in with Basic auth, or with MCP_USERNAME and MCP_PASSWORD over stdio."
	return userResult{outcome: succeeded(next), User: user}, nil
}

type deleteUserArgs struct {
	Username string `json:"username" jsonschema:"the user to delete"`
}

type deleteUserResult struct {
	outcome
	Username string `json:"username"`
}

func (h accountHandlers) deleteUser(ctx context.Context, args deleteUserArgs) (deleteUserResult, error) {
	name := auth.UserName(args.Username)
	if err := desk.RequiredText("username", name, maxIDLength); err != nil {
		return deleteUserResult{}, err
	}
	deleted, err := h.store.DeleteUser(ctx, name)
	if err != nil {
		return deleteUserResult{}, err
	}
	if !deleted {
		if err := h.refuseOwnUser(name); err != nil {
			return deleteUserResult{}, err
		}
		return deleteUserResult{}, desk.Refuse("Do not retry. run_query with schema users lists them.", "There is no user %s.", desk.Quote(name))
	}
	const next = "The login no longer works, in any process or on any open stream."
	return deleteUserResult{outcome: succeeded(next), Username: name}, nil
}

// maxIDLength bounds a name or an id that is only looked up.
const maxIDLength = 1_000

// refuseOwnUser fails for a user who belongs to this process, whom no tool can change.
func (h accountHandlers) refuseOwnUser(name string) error {
	for _, user := range h.ownAccounts().Users {
		if user.Name == name {
			return notInStore("user", name, user.Source)
		}
	}
	return nil
}

func notInStore(noun, name string, source auth.Source) error {
	next := "Change it in the server's environment, and restart the server."
	if source == auth.App {
		next = "Change it in MCP Desk's settings, or with `mcpdesk config`."
	}
	return desk.Refuse(next, "The %s %s comes from the %s, not from the store.", noun, desk.Quote(name), source)
}

type issueKeyArgs struct {
	Label         string       `json:"label" jsonschema:"who or what the key is for"`
	Scopes        []auth.Scope `json:"scopes" jsonschema:"write and pii each include read; admin includes all"`
	ExpiresInDays *float64     `json:"expiresInDays,omitempty" jsonschema:"leave it out for a key that never expires"`
}

type issueKeyResult struct {
	outcome
	Key       string       `json:"key" jsonschema:"the secret, shown only this once"`
	ID        string       `json:"id" jsonschema:"for revoke_api_key"`
	Label     string       `json:"label"`
	Scopes    []auth.Scope `json:"scopes"`
	ExpiresAt *time.Time   `json:"expires_at"`
}

func (h accountHandlers) issueKey(ctx context.Context, args issueKeyArgs) (issueKeyResult, error) {
	key, secret, err := auth.NewKey(args.Label, args.Scopes, args.ExpiresInDays)
	if err != nil {
		return issueKeyResult{}, err
	}
	if err := h.store.AddKey(ctx, key); err != nil {
		return issueKeyResult{}, err
	}
	return issueKeyResult{
		outcome:   succeeded("Give the user the secret of " + key.ID + " now: it cannot be shown again."),
		Key:       secret,
		ID:        key.ID,
		Label:     key.Label,
		Scopes:    key.Scopes,
		ExpiresAt: key.ExpiresAt,
	}, nil
}

type revokeKeyArgs struct {
	ID string `json:"id" jsonschema:"the key's id, not its secret"`
}

type revokeKeyResult struct {
	outcome
	ID             string `json:"id"`
	AlreadyRevoked bool   `json:"alreadyRevoked"`
}

func (h accountHandlers) revokeKey(ctx context.Context, args revokeKeyArgs) (revokeKeyResult, error) {
	if err := desk.RequiredText("id", args.ID, maxIDLength); err != nil {
		return revokeKeyResult{}, err
	}
	keys := h.allAccounts(ctx).Keys
	i := slices.IndexFunc(keys, func(k auth.Key) bool { return strings.EqualFold(k.ID, strings.TrimSpace(args.ID)) })
	if i < 0 { // what was given may be a secret, so it is not repeated
		return revokeKeyResult{}, desk.Refuse("Do not retry. run_query with schema api_keys lists the ids.", "There is no key with that id.")
	}
	key := keys[i]
	if key.Source != auth.Stored {
		return revokeKeyResult{}, notInStore("key", key.ID, key.Source)
	}
	revoked, err := h.store.RevokeKey(ctx, key.ID)
	const next = "The key no longer works, in any process or on any open stream."
	return revokeKeyResult{outcome: succeeded(next), ID: key.ID, AlreadyRevoked: !revoked}, err
}

// allAccounts lists this process's accounts, and then the store's. A key that is in both is listed as stored.
func (h accountHandlers) allAccounts(ctx context.Context) auth.Accounts {
	own := h.ownAccounts()
	stored := accessOf(ctx).state.Accounts
	isStored := func(key auth.Key) bool {
		return slices.ContainsFunc(stored.Keys, func(other auth.Key) bool { return other.Hash == key.Hash })
	}
	ownKeys := slices.DeleteFunc(slices.Clone(own.Keys), isStored)
	return auth.Accounts{Users: slices.Concat(own.Users, stored.Users), Keys: slices.Concat(ownKeys, stored.Keys)}
}

type userFilter struct {
	Username string `json:"username,omitempty"`
}

func (h accountHandlers) listUsers(ctx context.Context, filter userFilter) ([]auth.User, error) {
	users := h.allAccounts(ctx).Users
	return slices.DeleteFunc(users, func(u auth.User) bool { return !desk.Matches(filter.Username, u.Name) }), nil
}

type keyFilter struct {
	ID    string `json:"id,omitempty"`
	Label string `json:"label,omitempty"`
	State string `json:"state,omitempty" jsonschema:"active, revoked or expired"`
}

type keyRow struct {
	auth.Key
	State string `json:"state" jsonschema:"active, revoked or expired"`
}

func (h accountHandlers) listKeys(ctx context.Context, filter keyFilter) ([]keyRow, error) {
	var found []keyRow
	for _, key := range h.allAccounts(ctx).Keys {
		row := keyRow{key, key.State(time.Now())}
		if desk.Matches(filter.ID, key.ID) && desk.Matches(filter.Label, key.Label) && desk.Matches(filter.State, row.State) {
			found = append(found, row)
		}
	}
	return found, checkChoice("state", filter.State, "active", "revoked", "expired")
}
