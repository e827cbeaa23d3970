-- +goose Up
-- Times are Unix milliseconds.
CREATE TABLE meta (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- AUTOINCREMENT, so that a deleted ticket's number never comes back.
CREATE TABLE tickets (
    number      INTEGER PRIMARY KEY AUTOINCREMENT,
    status      TEXT NOT NULL,
    requester   TEXT NOT NULL,
    attribution TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    resolved_at INTEGER,
    subject     TEXT NOT NULL,
    -- Subject and body, case-folded: SQLite itself folds only ASCII.
    folded      TEXT NOT NULL,
    body        TEXT NOT NULL
);
CREATE INDEX tickets_by_status ON tickets (status, number);
CREATE INDEX tickets_by_requester ON tickets (requester, number);
CREATE INDEX tickets_by_attribution ON tickets (attribution, number);

CREATE TABLE comments (
    ticket   INTEGER NOT NULL REFERENCES tickets (number) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    at       INTEGER NOT NULL,
    author   TEXT NOT NULL,
    body     TEXT NOT NULL,
    PRIMARY KEY (ticket, position)
);

CREATE TABLE customers (
    email  TEXT PRIMARY KEY,
    name   TEXT NOT NULL,
    plan   TEXT NOT NULL,
    region TEXT NOT NULL,
    phone  TEXT NOT NULL
);

CREATE TABLE assets (
    id     TEXT PRIMARY KEY,
    name   TEXT NOT NULL,
    site   TEXT NOT NULL,
    status TEXT NOT NULL
);
