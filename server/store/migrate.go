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

//go:embed migrations
var migrations embed.FS

const (
	// currentVersion is the number of the last file in each folder of migrations.
	currentVersion = 2
	versionTable   = "schema_versions"
)

func schemaVersion(ctx context.Context, from querier) (int64, error) {
	return scalar[int64](ctx, from, "SELECT coalesce(max(version_id), 0) FROM "+versionTable)
}

// upgrade brings the tables from a version up to currentVersion.
func (s *Store) upgrade(ctx context.Context, version int64) error {
	if version == currentVersion {
		return nil
	}
	if version > 0 && s.dialect == sqliteDialect {
		if err := s.backUp(ctx, version); err != nil {
			return err
		}
	}
	files, err := fs.Sub(migrations, "migrations/"+s.dialect.name)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.Dialect(s.dialect.name), s.pool.DB, files, goose.WithTableName(versionTable))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

func (s *Store) seed(ctx context.Context, tx *sql.Tx) error {
	seed := desk.NewSeed(desk.Now())
	for _, ticket := range seed.Tickets {
		number, _ := desk.TicketNumber(ticket.ID)
		if err := exec(ctx, tx, s.dialect.raiseNumber, "tickets", number-1); err != nil {
			return err
		}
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
