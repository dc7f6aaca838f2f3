"""Reused passages in a pair of documents."""
