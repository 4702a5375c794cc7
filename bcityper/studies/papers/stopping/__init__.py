"""The paper "Stopping Criterion Design for Recursive Bayesian Classification" (Koçanaoğulları et al.)."""
