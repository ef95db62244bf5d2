-- What format 2 adds.

-- The most, in dollars, that calls which have not returned can cost.
ALTER TABLE league ADD COLUMN unsettled REAL NOT NULL DEFAULT 0;
ALTER TABLE conduct ADD COLUMN unsettled REAL DEFAULT 0;

-- Random bytes from which the split 'secret' draws its seeds.
ALTER TABLE league ADD COLUMN secret BLOB;

-- The fallback's and the expert's scores by place on the league's own seeds, where no lineup gives them.
CREATE TABLE control_scores (
    contest TEXT, reference TEXT, seed INTEGER, scores BLOB NOT NULL,
    PRIMARY KEY (contest, reference, seed)
) WITHOUT ROWID;

-- `served_by` has every model that answered, one on each line. Format 1 kept the first, and the rest in the transcript.
UPDATE conduct SET served_by = (
    SELECT models_in(transcript, places, conduct.place) FROM records JOIN episodes USING (lineup, seed, repeat)
    WHERE (lineup, seed, repeat) = (conduct.lineup, conduct.seed, conduct.repeat)
) WHERE served_by IS NOT NULL;
