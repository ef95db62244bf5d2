"""A league as one static page, and beside it the episodes that it links to."""

from spillover.league.report.page import write_report

__all__ = ["write_report"]
