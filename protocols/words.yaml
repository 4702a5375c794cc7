# The word-level speller of "Sequential Best-Arm Identification with Application to Brain-Computer Interface":
# top-two sampling among the ten likeliest words, the Chernoff rule, and letters for a word that is not offered.
query: word-bandit
stopping:
  threshold: 0.9 # the Chernoff rule's risk is 0.1 for a message of 20 words
