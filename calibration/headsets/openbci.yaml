# OpenBCI Cyton, with or without the Daisy, through the OpenBCI GUI's "TimeSeriesRaw" stream.
# The GUI's other streams are typed EEG too; they have other sizes or rates.
recognise: {name: obci_*, channels: [8, 16], rate_hz: [125, 250]}
labels: [Fp1, Fp2, C3, C4, P7, P8, O1, O2, F7, F8, F3, F4, T7, T8, P3, P4]
note: The stream has no labels, so the Ultracortex's usual sites are assumed. Rename any that differ.
