package server

import (
	"cmp"
	"log/slog"
	"slices"
	"sync"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
)

// Secrets is the app's API key and admin login. Any of them may be empty.
type Secrets struct{ APIKey, AdminUser, AdminPassword string }

// ownAccounts is the users and keys that belong to this process: those of its variables, and the app's.
type ownAccounts struct {
	config Config
	log    *slog.Logger
	// spareKey stands in for the app's key while there is none. Only this process's stdio client is ever given it.
	spareKey string

	mu       sync.Mutex
	secrets  Secrets
	failing  bool
	accounts auth.Accounts
}

func newOwnAccounts(config Config, log *slog.Logger) *ownAccounts {
	own := &ownAccounts{config: config, log: log}
	// An entry that sets a key or a mode by its own variables has chosen what it may do.
	if config.presentsAppKey() && !config.hasKey && config.settings.AuthMode == nil {
		own.spareKey = assets.NewKey()
	}
	return own
}

func (o *ownAccounts) all() auth.Accounts {
	accounts, _ := o.current()
	return accounts
}

// current follows the app's secrets as they change. It also returns the app's key, unless API_KEY replaces it.
func (o *ownAccounts) current() (_ auth.Accounts, appKey string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	secrets, err := o.config.Secrets()
	if err != nil {
		if !o.failing {
			o.log.Error("the app's key and admin login are refused until their file can be read", "error", err)
		}
		o.failing = true
		// The default admin login is left out too, since the file may have replaced it.
		return o.config.accounts, ""
	}
	o.failing = false
	if o.config.hasKey {
		secrets.APIKey = ""
	}
	if secrets != o.secrets || o.accounts.Users == nil {
		o.secrets = secrets
		secrets.APIKey = cmp.Or(secrets.APIKey, o.spareKey)
		o.accounts = o.config.accountsWith(secrets)
	}
	return o.accounts, o.secrets.APIKey
}

func (c Config) accountsWith(secrets Secrets) auth.Accounts {
	accounts := auth.Accounts{Users: slices.Clone(c.accounts.Users), Keys: slices.Clone(c.accounts.Keys)}
	if secrets.APIKey != "" {
		scopes := []auth.Scope{auth.Read, auth.Write, auth.PII}
		accounts.Keys = append(accounts.Keys, auth.ProcessKey("app", secrets.APIKey, scopes, auth.App))
	}
	if admin, err := c.admin(secrets); err == nil {
		accounts.Users = append(accounts.Users, admin)
	}
	return accounts
}

func (c Config) admin(secrets Secrets) (auth.User, error) {
	source := auth.App
	if c.adminUser != "" || c.adminPassword != "" {
		source = auth.Environment
	}
	name := cmp.Or(c.adminUser, secrets.AdminUser, assets.DefaultAdmin)
	password := cmp.Or(c.adminPassword, secrets.AdminPassword, assets.DefaultAdmin)
	return auth.ProcessUser(name, password, []auth.Scope{auth.Admin}, source)
}
