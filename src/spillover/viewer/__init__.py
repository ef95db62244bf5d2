"""Replays in a browser, which plays them again with the game's own kernels as WebAssembly."""

from spillover.viewer.page import notebook_html, page_for

__all__ = ["notebook_html", "page_for"]
