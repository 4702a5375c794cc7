# A recording that bcityper plays. It sends only EEG channels, whatever they are called.
recognise: {manufacturer: bcityper player}
also_scalp: ["*"]
trigger: []
note: A recording, not live EEG.
