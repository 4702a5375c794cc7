"""From likelihood ratios to text: posteriors, query policies, stopping rules and the speller."""
