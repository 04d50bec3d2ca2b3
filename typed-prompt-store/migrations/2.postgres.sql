-- An `owner` is U+0001 and then `everyone`, or `team:` and a team's id. No user id has a control
-- character, so an owner's drafts and their history lie in the tables of format 1, as those of a user.

-- What is live. Of the rows of one prompt, a user gets the least `percent` that includes them.
CREATE TABLE prompt_store_published (
    owner        TEXT COLLATE "C" NOT NULL,
    prompt_key   TEXT COLLATE "C" NOT NULL,
    percent      BIGINT NOT NULL CHECK (percent BETWEEN 1 AND 100),
    prompt       TEXT NOT NULL,
    revision     BIGINT NOT NULL,
    author       TEXT NOT NULL,
    published_at BIGINT NOT NULL,
    syntax       TEXT NOT NULL,
    default_hash TEXT NOT NULL REFERENCES prompt_store_defaults (hash),
    body         TEXT NOT NULL,
    PRIMARY KEY (owner, prompt_key, percent)
);

-- Each time that a revision's share was set. A `percent` of 0 withdrew it.
CREATE TABLE prompt_store_publications (
    owner      TEXT COLLATE "C" NOT NULL,
    prompt_key TEXT COLLATE "C" NOT NULL,
    revision   BIGINT NOT NULL,
    -- The owner's version that this made.
    version    BIGINT NOT NULL,
    percent    BIGINT NOT NULL,
    author     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (owner, prompt_key, revision, version)
);

-- Grows with every change to an owner's live rows, so that a process can keep them between changes.
CREATE TABLE prompt_store_versions (
    owner   TEXT COLLATE "C" PRIMARY KEY,
    version BIGINT NOT NULL
);
