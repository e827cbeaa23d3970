package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations
var migrations embed.FS

const versionTable = "schema_versions"

func schemaVersion(ctx context.Context, from querier) (int64, error) {
	return scalar[int64](ctx, from, "SELECT coalesce(max(version_id), 0) FROM "+versionTable)
}

// upgrade brings the tables from a version up to the dialect's latest.
func (s *Store) upgrade(ctx context.Context, version int64) error {
	if version == s.dialect.version {
		return nil
	}
	if version > 0 && s.dialect == sqliteDialect {
		if _, err := s.backUp(ctx, fmt.Sprint("v", version)); err != nil {
			return fmt.Errorf("backing it up before the upgrade: %w", err)
		}
	}
	return s.migrateTo(ctx, s.dialect.version)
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
