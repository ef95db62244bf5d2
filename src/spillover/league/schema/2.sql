-- What format 2 adds.

-- The most, in dollars, that calls which have not returned can cost.
ALTER TABLE league ADD COLUMN unsettled REAL NOT NULL DEFAULT 0;
ALTER TABLE conduct ADD COLUMN unsettled REAL DEFAULT 0;
