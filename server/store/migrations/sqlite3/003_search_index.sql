-- +goose Up
-- Which tickets hold each run of three characters, so that a search need not read them all.
-- A store of format 2 may have this index already, so each statement allows for it.
CREATE VIRTUAL TABLE IF NOT EXISTS ticket_trigrams USING fts5 (
    folded, content = tickets, content_rowid = number, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
);
INSERT INTO ticket_trigrams (ticket_trigrams) VALUES ('rebuild');

-- +goose StatementBegin
CREATE TRIGGER IF NOT EXISTS index_new_ticket AFTER INSERT ON tickets BEGIN
    INSERT INTO ticket_trigrams (rowid, folded) VALUES (new.number, new.folded);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER IF NOT EXISTS index_edited_ticket AFTER UPDATE ON tickets WHEN new.folded != old.folded BEGIN
    INSERT INTO ticket_trigrams (ticket_trigrams, rowid, folded) VALUES ('delete', old.number, old.folded);
    INSERT INTO ticket_trigrams (rowid, folded) VALUES (new.number, new.folded);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER IF NOT EXISTS index_deleted_ticket AFTER DELETE ON tickets BEGIN
    INSERT INTO ticket_trigrams (ticket_trigrams, rowid, folded) VALUES ('delete', old.number, old.folded);
END;
-- +goose StatementEnd
