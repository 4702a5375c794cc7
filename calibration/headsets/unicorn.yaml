# g.tec Unicorn Hybrid Black, through Unicorn LSL. Motion, battery and counter follow the eight of EEG.
recognise: {name: UN-*, type: Data, channels: [17]}
labels: [Fz, C3, Cz, C4, Pz, PO7, Oz, PO8]
