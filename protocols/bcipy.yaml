# BciPy 2.0.1's default policy, for comparison. Out of the box it has no language model.
calibration: paper
language_model: uniform
query: top-n-with-backspace
inquiry_length: 10
longest_stimulus: 1
keep_evidence: false
backspace_prior: 0.035
max_ratio: 100
stopping:
  rule: confidence
  threshold: 0.8
  max_inquiries: 11
