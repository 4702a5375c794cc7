"""Simulated typists, Monte Carlo studies and the papers' experiments."""
