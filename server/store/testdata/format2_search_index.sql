-- Which tickets hold each run of three characters, so that a search need not read them all.
CREATE VIRTUAL TABLE ticket_trigrams USING fts5 (
    folded, content = tickets, content_rowid = number, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
);
INSERT INTO ticket_trigrams (ticket_trigrams) VALUES ('rebuild');

CREATE TRIGGER index_new_ticket AFTER INSERT ON tickets BEGIN
    INSERT INTO ticket_trigrams (rowid, folded) VALUES (new.number, new.folded);
END;

CREATE TRIGGER index_edited_ticket AFTER UPDATE ON tickets WHEN new.folded != old.folded BEGIN
    INSERT INTO ticket_trigrams (ticket_trigrams, rowid, folded) VALUES ('delete', old.number, old.folded);
    INSERT INTO ticket_trigrams (rowid, folded) VALUES (new.number, new.folded);
END;

CREATE TRIGGER index_deleted_ticket AFTER DELETE ON tickets BEGIN
    INSERT INTO ticket_trigrams (ticket_trigrams, rowid, folded) VALUES ('delete', old.number, old.folded);
END;
