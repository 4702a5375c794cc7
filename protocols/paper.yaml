# The set-up of "Stopping Criterion Design for Recursive Bayesian Classification".
calibration: paper
query: top-n
inquiry_length: 10
longest_stimulus: 1
keep_evidence: false
stopping:
  rule: margin
  threshold: 0.85
