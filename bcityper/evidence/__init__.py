"""From EEG to likelihood ratios: filter, windows, signal quality, classifiers and the model file."""
