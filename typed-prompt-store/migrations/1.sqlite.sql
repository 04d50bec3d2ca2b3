-- Times are microseconds since 1970, UTC. `prompt_key` is `prompt` as a catalog compares it.

CREATE TABLE prompt_store_format (version INTEGER NOT NULL) STRICT;
INSERT INTO prompt_store_format (version) VALUES (0);

CREATE TABLE prompt_store_defaults (
    hash TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE prompt_store_overrides (
    -- AUTOINCREMENT, so that the id of a deleted row never names another.
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id      TEXT NOT NULL,
    prompt_key   TEXT NOT NULL,
    prompt       TEXT NOT NULL,
    revision     INTEGER NOT NULL,
    author       TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    updated_at   INTEGER NOT NULL,
    syntax       TEXT NOT NULL,
    default_hash TEXT NOT NULL REFERENCES prompt_store_defaults (hash),
    body         TEXT NOT NULL,
    UNIQUE (user_id, prompt_key)
) STRICT;

-- Only ever added to. A deletion has no syntax, default or body.
CREATE TABLE prompt_store_revisions (
    user_id       TEXT NOT NULL,
    prompt_key    TEXT NOT NULL,
    revision      INTEGER NOT NULL,
    author        TEXT NOT NULL,
    created_at    INTEGER NOT NULL,
    restored_from INTEGER,
    syntax        TEXT,
    default_hash  TEXT REFERENCES prompt_store_defaults (hash),
    body          TEXT,
    PRIMARY KEY (user_id, prompt_key, revision)
) STRICT;
