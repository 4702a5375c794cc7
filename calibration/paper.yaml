# The stopping-criterion paper's calibration: ten different symbols an inquiry, PCA + RDA on 1-50 Hz.
inquiries: 100
flashes: 10
repeats: false
rest_every: 20
rest_s: 10
classifier: pca-rda
preprocessing:
  band_hz: [1, 50]
