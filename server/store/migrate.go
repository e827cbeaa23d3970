package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"io/fs"
	"strings"

	"github.com/pressly/goose/v3"

	"mcpdesk/server/desk"
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	// currentVersion is the number of the last file in migrations.
	currentVersion = 2
	versionTable   = "schema_versions"
)

func schemaVersion(ctx context.Context, query queryFunc) (int64, error) {
	return scalar[int64](ctx, query, "SELECT coalesce(max(version_id), 0) FROM "+versionTable)
}

// prepare brings the database at path up to currentVersion, and seeds it if it is new.
func (s *Store) prepare(ctx context.Context, path string) error {
	version, err := s.claim(ctx)
	if err != nil {
		return err
	}
	if version > currentVersion {
		return desk.Refuse("Upgrade MCP Desk to use it.",
			"A newer version wrote it (format %d; this one reads up to %d), and it was left alone.", version, currentVersion)
	}
	if version < currentVersion {
		if version > 0 {
			if err := s.backUp(ctx, path, version); err != nil {
				return err
			}
		}
		if err := s.migrate(ctx); err != nil {
			return err
		}
	}
	if s.id, err = scalar[string](ctx, s.db.QueryContext, "SELECT value FROM meta WHERE name = 'store_id'"); err != nil || s.id != "" {
		return err
	}
	return s.write(ctx, s.seed)
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, files, goose.WithTableName(versionTable))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

func (s *Store) seed(ctx context.Context, tx *sql.Tx) error {
	seed := desk.NewSeed(desk.Now())
	for _, ticket := range seed.Tickets {
		if err := insertTicket(ctx, tx, &ticket); err != nil {
			return err
		}
	}
	for _, c := range seed.Customers {
		if err := exec(ctx, tx, "INSERT INTO customers VALUES ($1, $2, $3, $4, $5)", c.Email, c.Name, c.Plan, c.Region, c.Phone); err != nil {
			return err
		}
	}
	for _, a := range seed.Assets {
		if err := exec(ctx, tx, "INSERT INTO assets VALUES ($1, $2, $3, $4)", a.ID, a.Name, a.Site, a.Status); err != nil {
			return err
		}
	}
	s.id = strings.ToLower(rand.Text()[:12])
	return exec(ctx, tx, "INSERT INTO meta VALUES ('store_id', $1)", s.id)
}
