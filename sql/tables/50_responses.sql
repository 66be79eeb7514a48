CREATE TABLE stored.responses ( -- What people made of each wug; imports add their own columns
    lexicon_id INTEGER,
    item INTEGER
);
