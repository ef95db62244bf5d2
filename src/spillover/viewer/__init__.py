"""Replays in a browser, which plays them again with the game's own kernels as WebAssembly."""

from spillover.viewer.page import decision_link, notebook_html, page_for

__all__ = ["decision_link", "notebook_html", "page_for"]
