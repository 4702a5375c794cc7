# Copy typing: 26 letters, space and backspace, as fast as we know how. docs/speller.md lists every key.
language_model: default
query: informative
inquiry_length: 30
longest_stimulus: 13
keep_evidence: true
stopping:
  rule: confidence
  threshold: 0.7
