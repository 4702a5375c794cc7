"""Typing studies on simulated typists, by the method of docs/benchmarks.md."""
