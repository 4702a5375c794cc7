"""Readers and exporters for other programs' files."""
