package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
)

type createUserArgs struct {
	Username string       `json:"username"`
	Password string       `json:"password" jsonschema:"stored hashed, and never shown"`
	Scopes   []auth.Scope `json:"scopes" jsonschema:"write and pii each include read; admin includes all"`
}

type userResult struct {
	outcome
	User auth.User `json:"user"`
}

func (s *Service) createUser(ctx context.Context, args createUserArgs) (userResult, error) {
	user, err := auth.NewUser(args.Username, args.Password, args.Scopes)
	if err != nil {
		return userResult{}, err
	}
	if err := s.refuseOwnUser(user.Name); err != nil {
		return userResult{}, err
	}
	added, err := s.store.AddUser(ctx, user)
	if err == nil && !added {
		err = desk.Refuse("Choose another name, or call delete_user first.", "The user %s exists already.", desk.Quote(user.Name))
	}
	return userResult{succeeded("The user can sign in with Basic auth, or with MCP_USERNAME and MCP_PASSWORD over stdio."), user}, err
}

type deleteUserArgs struct {
	Username string `json:"username"`
}

type deleteUserResult struct {
	outcome
	Username string `json:"username"`
}

func (s *Service) deleteUser(ctx context.Context, args deleteUserArgs) (deleteUserResult, error) {
	name := auth.UserName(args.Username)
	if err := desk.RequiredText("username", name, maxLookUp); err != nil {
		return deleteUserResult{}, err
	}
	deleted, err := s.store.DeleteUser(ctx, name)
	if err == nil && !deleted {
		if err = s.refuseOwnUser(name); err == nil {
			err = desk.Refuse("Do not retry. run_query with schema users lists them.", "There is no user %s.", desk.Quote(name))
		}
	}
	return deleteUserResult{succeeded("The login no longer works, in any process or on any open stream."), name}, err
}

// maxLookUp bounds a name or an id that is only looked up.
const maxLookUp = 1_000

func (s *Service) refuseOwnUser(name string) error {
	users := s.ownAccounts().Users
	if i := slices.IndexFunc(users, func(u auth.User) bool { return u.Name == name }); i >= 0 {
		return notInStore("user", name, users[i].Source)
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

func (s *Service) issueKey(ctx context.Context, args issueKeyArgs) (issueKeyResult, error) {
	key, secret, err := auth.NewKey(args.Label, args.Scopes, args.ExpiresInDays)
	if err == nil {
		err = s.store.AddKey(ctx, key)
	}
	return issueKeyResult{succeeded("Give the user the secret of " + key.ID + " now: it cannot be shown again."), secret, key.ID, key.Label, key.Scopes, key.ExpiresAt}, err
}

type revokeKeyArgs struct {
	ID string `json:"id" jsonschema:"the key's id, not its secret"`
}

type revokeKeyResult struct {
	outcome
	ID             string `json:"id"`
	AlreadyRevoked bool   `json:"alreadyRevoked"`
}

func (s *Service) revokeKey(ctx context.Context, args revokeKeyArgs) (revokeKeyResult, error) {
	if err := desk.RequiredText("id", args.ID, maxLookUp); err != nil {
		return revokeKeyResult{}, err
	}
	keys := s.allAccounts(ctx).Keys
	i := slices.IndexFunc(keys, func(k auth.Key) bool { return strings.EqualFold(k.ID, strings.TrimSpace(args.ID)) })
	if i < 0 { // what was given may be a secret, so it is not repeated
		return revokeKeyResult{}, desk.Refuse("Do not retry. run_query with schema api_keys lists the ids.", "There is no key with that id.")
	}
	if keys[i].Source != auth.Stored {
		return revokeKeyResult{}, notInStore("key", keys[i].ID, keys[i].Source)
	}
	revoked, err := s.store.RevokeKey(ctx, keys[i].ID)
	return revokeKeyResult{succeeded("The key no longer works, in any process or on any open stream."), keys[i].ID, !revoked}, err
}

func (s *Service) allAccounts(ctx context.Context) auth.Accounts {
	own, stored := s.ownAccounts(), accessOf(ctx).state.Accounts
	own.Keys = slices.DeleteFunc(slices.Clone(own.Keys), func(key auth.Key) bool { // the stored one is what counts
		return slices.ContainsFunc(stored.Keys, func(other auth.Key) bool { return other.Hash == key.Hash })
	})
	return auth.Accounts{Users: slices.Concat(own.Users, stored.Users), Keys: slices.Concat(own.Keys, stored.Keys)}
}

type userFilter struct {
	Username string `json:"username,omitempty"`
}

func (s *Service) listUsers(ctx context.Context, filter userFilter) ([]auth.User, error) {
	return slices.DeleteFunc(s.allAccounts(ctx).Users, func(u auth.User) bool { return !desk.Matches(filter.Username, u.Name) }), nil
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

func (s *Service) listKeys(ctx context.Context, filter keyFilter) (found []keyRow, _ error) {
	for _, key := range s.allAccounts(ctx).Keys {
		row := keyRow{key, key.State(time.Now())}
		if desk.Matches(filter.ID, key.ID) && desk.Matches(filter.Label, key.Label) && desk.Matches(filter.State, row.State) {
			found = append(found, row)
		}
	}
	return found, checkChoice("state", filter.State, "active", "revoked", "expired")
}
