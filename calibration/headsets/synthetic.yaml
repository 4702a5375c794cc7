# bcityper's own synthetic headset.
recognise: {manufacturer: bcityper synthetic}
note: Simulated EEG.
