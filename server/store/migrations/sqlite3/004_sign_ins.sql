-- +goose Up
-- The browsers that are signed in, so that they stay so through a restart. `store copy` leaves them out.
CREATE TABLE sign_ins (
    digest  TEXT PRIMARY KEY,
    ends_at INTEGER NOT NULL
);
