"""EEG in: the LSL inlet, the sample clock, headset profiles, and stand-ins for a headset."""
