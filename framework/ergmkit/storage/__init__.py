"""Saved results. docs/saved-files.md describes the format, which every later release must read."""
