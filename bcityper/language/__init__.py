"""Symbols and language models."""
