package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"fmt"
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
		if _, err := s.backUp(ctx, fmt.Sprint("v", version)); err != nil {
			return fmt.Errorf("backing it up before the upgrade: %w", err)
		}
	}
	return s.migrateTo(ctx, currentVersion)
}

func (s *Store) migrateTo(ctx context.Context, version int64) error {
	files, err := fs.Sub(migrations, "migrations/"+s.dialect.name)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.Dialect(s.dialect.name), s.pool.DB, files, goose.WithTableName(versionTable))
	if err != nil {
		return err
	}
	_, err = provider.UpTo(ctx, version)
	return err
}

func seedTickets(ctx context.Context, tx *sql.Tx) error {
	for _, ticket := range desk.NewSeed(desk.Now()).Tickets {
		number, _ := desk.TicketNumber(ticket.ID)
		err := exec(ctx, tx, "INSERT INTO tickets ("+ticketColumns+", number) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)", append(ticketCells(&ticket), number)...)
		if err == nil {
			err = insertComments(ctx, tx, number, ticket.Comments, 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) seed(ctx context.Context, tx *sql.Tx) error {
	seed := desk.NewSeed(desk.Now())
	if err := seedTickets(ctx, tx); err != nil {
		return err
	}
	last, _ := desk.TicketNumber(seed.Tickets[len(seed.Tickets)-1].ID)
	if err := exec(ctx, tx, s.dialect.raiseNumber, "tickets", last); err != nil {
		return err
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
