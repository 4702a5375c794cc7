# Wearable Sensing DSI-24, through dsi2lsl, with any montage. X1-X3, A1, A2 and TRG are not on the scalp.
recognise: {manufacturer: Wearable*Sensing, labels: [Fp1]}
trigger: [TRG]
