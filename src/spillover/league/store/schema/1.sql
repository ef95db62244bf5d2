-- Format 1 of a league's store. Numbers in a BLOB are little-endian doubles, and go by place, not by seat.

CREATE TABLE league (
    terms TEXT NOT NULL,  -- JSON: the latest plan, resolved
    spent REAL NOT NULL   -- dollars, over all runs, unfinished episodes included
);

-- What each contest (player '') and each player was when it first played.
CREATE TABLE identities (
    contest TEXT, player TEXT, identity TEXT NOT NULL,
    PRIMARY KEY (contest, player)
);

CREATE TABLE lineups (
    id INTEGER PRIMARY KEY, contest TEXT NOT NULL,
    players TEXT NOT NULL,  -- JSON: a name for each place; null is the background
    UNIQUE (contest, players)
);

CREATE TABLE episodes (
    lineup INTEGER, seed INTEGER, repeat INTEGER,
    places BLOB NOT NULL,  -- a byte for each seat
    scores BLOB NOT NULL, measures BLOB NOT NULL,
    PRIMARY KEY (lineup, seed, repeat)
) WITHOUT ROWID;

-- How each seat that is no built-in bot came by its decisions. NULL is unknown.
CREATE TABLE conduct (
    lineup INTEGER, seed INTEGER, repeat INTEGER, place INTEGER, player TEXT,
    decisions INTEGER, retried INTEGER, fallback INTEGER, corrected INTEGER, idle INTEGER,
    input_tokens INTEGER, output_tokens INTEGER, cost REAL, served_by TEXT, problem TEXT,
    PRIMARY KEY (lineup, seed, repeat, place)
) WITHOUT ROWID;

-- Compressed with zlib. An episode of built-in bots has none, since its seed and lineup give it again.
CREATE TABLE records (
    lineup INTEGER, seed INTEGER, repeat INTEGER, replay BLOB NOT NULL, transcript BLOB NOT NULL,
    PRIMARY KEY (lineup, seed, repeat)
);

-- Models' answers in episodes that are not finished yet.
CREATE TABLE answers (
    lineup INTEGER, seed INTEGER, repeat INTEGER, question TEXT, attempt TEXT NOT NULL, cost REAL,
    PRIMARY KEY (lineup, seed, repeat, question)
);

CREATE TABLE failures (
    lineup INTEGER, seed INTEGER, repeat INTEGER, reason TEXT NOT NULL,
    PRIMARY KEY (lineup, seed, repeat)
);

-- The reference bots' scores on seeds of their own: seeds by places.
CREATE TABLE reference_scores (
    contest TEXT, reference TEXT, bot TEXT NOT NULL, scores BLOB NOT NULL,
    PRIMARY KEY (contest, reference)
);
