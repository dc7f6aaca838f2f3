"""Beam transforms for your own pipelines."""
