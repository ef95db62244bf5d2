"""Leagues: many episodes on the same seeds, and what they say about who is better, how surely, and at whose cost.

A `plan` becomes a `League` (`spec`), which is played (`launch`, `run`) into a `store`. All that reads it (`standings`,
`export`, `report`, `folder`) needs only that.
"""
