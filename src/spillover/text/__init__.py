"""Environments and adapters for language models: text in, text out."""
