# bcityper's own synthetic headset, and its player of recordings.
recognise: {manufacturer: bcityper, labels: ["?*"]}
also_scalp: ["*"]  # a recording's channels need not be named for sites
ignore: [X1, X2, X3, A2, TRG]
note: Not a person's live EEG.
