package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"mcpdesk/server/desk"
)

const (
	schemaName          = "mcpdesk"
	postgresConnections = 8
	postgresTimeout     = 5 * time.Second
	retryAfter          = 2 * time.Second

	// A replica that stalls or vanishes while it holds a lock must not hold up the others for long.
	sessionOptions = "SET search_path = " + schemaName + "; SET default_transaction_isolation = 'read committed'; " +
		"SET idle_in_transaction_session_timeout = '3s'; " +
		"SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)

var postgresDialect = &dialect{
	name:        "postgres",
	version:     2,
	lockWriters: fmt.Sprintf("SELECT pg_advisory_xact_lock(%d, 1)", applicationID),
	now:         "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)",
	lastNumber: "SELECT coalesce(last_value, 0) FROM pg_sequences " +
		"WHERE schemaname || '.' || sequencename = pg_get_serial_sequence($1, 'number')",
	raiseNumber: "SELECT setval(pg_get_serial_sequence($1, 'number'), $2)",
}

// openPostgres connects, and calls ready with the version of the schema while no other replica is opening the database.
func (s *Store) openPostgres(ctx context.Context, location string, ready func(version int64) error) error {
	config, err := parsePostgresURL(location)
	if err != nil {
		return err
	}
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionOptions)
		return err
	}))
	s.name = "postgres://" + net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))) + "/" + config.Database
	s.dialect = postgresDialect
	s.pool = newPool(db, postgresConnections, postgresTimeout)
	s.cluster = &Cluster{pool: s.pool, config: config}

	// Replicas start together, and only one may set the schema up. The lock lasts until its connection closes.
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	lockHolder, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer lockHolder.Close(ctx)
	if _, err := lockHolder.Exec(ctx, "SELECT pg_advisory_lock($1, 0)", applicationID); err != nil {
		return err
	}
	version, err := s.claimSchema(ctx)
	if err != nil {
		return err
	}
	return ready(version)
}

// parsePostgresURL does not pass the parser's own message on, since it may hold the password.
func parsePostgresURL(location string) (*pgx.ConnConfig, error) {
	_, rest, _ := strings.Cut(location, "://")
	config, err := pgx.ParseConfig("postgres://" + rest)
	if err != nil || strings.Contains(config.Host+config.Database, "@") {
		return nil, desk.Refuse("Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any of @ / : ? # % in the password.",
			"Its URL, an option in it, or a file that it names, cannot be read.")
	}
	config.RuntimeParams["application_name"] = "mcpdesk"
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = postgresTimeout
	}
	return config, nil
}

// claimSchema makes our schema if there is none, and returns the version of its tables.
func (s *Store) claimSchema(ctx context.Context) (int64, error) {
	var (
		encoding                  string
		exists, filled, versioned bool
	)
	err := s.pool.QueryRowContext(ctx, `SELECT current_setting('server_encoding'), to_regnamespace($1) IS NOT NULL,
		EXISTS (SELECT 1 FROM pg_class WHERE relnamespace = to_regnamespace($1)), to_regclass($1 || '.' || $2) IS NOT NULL`,
		schemaName, versionTable).Scan(&encoding, &exists, &filled, &versioned)
	switch {
	case err != nil:
		return 0, err
	case encoding != "UTF8" && encoding != "SQL_ASCII":
		return 0, desk.Refuse("Create one with ENCODING 'UTF8'.", "The database's encoding is %s, which cannot hold every ticket.", encoding)
	case versioned:
		return schemaVersion(ctx, s.pool)
	case filled:
		return 0, desk.Refuse("Choose another database.", "Its schema %s holds another program's tables, and was left alone.", schemaName)
	case !exists: // asked first, since IF NOT EXISTS needs the right to create one even where it exists
		_, err = s.pool.ExecContext(ctx, "CREATE SCHEMA "+schemaName)
	}
	return 0, err
}

// explainPostgres tells an outage, which passes, from the faults that do not.
func explainPostgres(err error) error {
	outage := func(reason string) error {
		next := fmt.Sprintf("Try again in %g seconds.", retryAfter.Seconds())
		return &desk.Outage{Refusal: desk.Refusal{Reason: reason, Next: next}, RetryAfter: retryAfter, Cause: err}
	}
	const away = "The database cannot be reached; nothing was changed."
	if errors.As(err, new(*pgconn.ConnectError)) {
		return outage(away)
	}
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		class := fault.Code[:2]
		switch {
		case fault.Code == "53100": // disk_full
			return errDiskFull
		case fault.Code == "25006": // read_only_sql_transaction
			return outage("The database is read-only, as during a failover; nothing was changed.")
		case class == "08", class == "53", class == "57", fault.Code == "25P03": // connection, resources, shutdown, idle transaction
			return outage(away)
		}
		return err
	}
	lost := []error{
		context.DeadlineExceeded, io.EOF, io.ErrUnexpectedEOF,
		driver.ErrBadConn, sql.ErrTxDone, sql.ErrConnDone, pgconn.ErrConnClosed,
	}
	if errors.As(err, new(*net.OpError)) || slices.ContainsFunc(lost, func(cause error) bool { return errors.Is(err, cause) }) {
		return outage(away)
	}
	return err
}

// explainOpening is explain for the operator, who may be told details that callers may not, such as a host's name.
func explainOpening(err error) error {
	if outage, ok := errors.AsType[*desk.Outage](err); ok {
		err = outage.Cause
	}
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok {
		next := "See PostgreSQL's log."
		switch {
		case strings.HasPrefix(fault.Code, "28"):
			next = "Check the user and the password, in the URL or in PGPASSWORD."
		case fault.Code == "3D000":
			next = "Create it with createdb, or correct the URL."
		case fault.Code == "42501":
			next = "Have its owner run CREATE SCHEMA " + schemaName + " AUTHORIZATION for this user."
		}
		return desk.Refuse(next, "PostgreSQL says: %s.", fault.Message)
	}
	if failed, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		attempts := strings.Split(failed.Unwrap().Error(), "\n")
		return desk.Refuse("Check that PostgreSQL is running there, and the URL's sslmode.", "It cannot be reached: %s.", attempts[len(attempts)-1])
	}
	return explainSQLite(err)
}
