# Brain Products LiveAmp, through its LSL connector. Motion, counter and triggers are in the EEG stream.
recognise: {name: LiveAmp*}
also_scalp: ["[1-9]", "[1-6][0-9]"]  # channels that were left with their numbers
trigger: ["*Trigger*"]
lasting_source_id: true
