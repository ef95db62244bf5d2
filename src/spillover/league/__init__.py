"""Leagues: many episodes on the same seeds, and what they say about who is better, how surely, and at whose cost.

A plan (`syntax`, `plan`, `entrants`) becomes a `League` (`terms`, `design`), which is played (`launching`, `running`,
`workers`, `episodes`, `forecast`) into a `Store`. All that reads it (`results`, `report`, `exports`) needs only that.
"""
