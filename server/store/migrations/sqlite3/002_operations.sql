-- +goose Up
-- One row. revision rises with every change to it, to an account, or to what the timers have due.
CREATE TABLE settings (
    revision  INTEGER NOT NULL,
    document  TEXT NOT NULL,
    -- The last event that the MQTT broker has.
    published INTEGER NOT NULL
);
INSERT INTO settings VALUES (1, '{}', 0);

-- Scopes have commas between them.
CREATE TABLE users (
    name       TEXT PRIMARY KEY,
    hash       TEXT NOT NULL,
    scopes     TEXT NOT NULL,
    created_at INTEGER NOT NULL
);

CREATE TABLE api_keys (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL,
    label      TEXT NOT NULL,
    scopes     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER,
    revoked_at INTEGER
);

-- Ids have no gaps, so a listener can count what it missed.
CREATE TABLE events (
    id        INTEGER PRIMARY KEY,
    at        INTEGER NOT NULL,
    announced BOOLEAN NOT NULL,
    kind      TEXT NOT NULL,
    level     TEXT NOT NULL,
    topic     TEXT NOT NULL,
    message   TEXT NOT NULL,
    data      TEXT NOT NULL
);

CREATE TABLE timers (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    owner      TEXT NOT NULL,
    label      TEXT NOT NULL,
    sort       TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ends_at    INTEGER NOT NULL,
    stopped_at INTEGER,
    every_ms   INTEGER NOT NULL,
    due_at     INTEGER
);
CREATE INDEX timers_by_due ON timers (due_at);

-- One row: the process that ticks timers and publishes to MQTT.
CREATE TABLE lease (
    holder  TEXT NOT NULL,
    ends_at INTEGER NOT NULL
);
INSERT INTO lease VALUES ('', 0);

CREATE TABLE journal (
    book        TEXT NOT NULL,
    id          INTEGER NOT NULL,
    at          INTEGER NOT NULL,
    tool        TEXT NOT NULL,
    principal   TEXT NOT NULL,
    transport   TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    status      INTEGER NOT NULL,
    duration_ms REAL NOT NULL,
    arguments   TEXT NOT NULL,
    detail      TEXT NOT NULL,
    PRIMARY KEY (book, id)
);

CREATE TABLE counters (
    tool   TEXT PRIMARY KEY,
    calls  INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    denied INTEGER NOT NULL
);

CREATE TABLE clients (
    name      TEXT NOT NULL,
    transport TEXT NOT NULL,
    version   TEXT NOT NULL,
    last_seen INTEGER NOT NULL,
    last_call INTEGER,
    PRIMARY KEY (name, transport)
);
