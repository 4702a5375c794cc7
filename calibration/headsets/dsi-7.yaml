# Wearable Sensing DSI-7, through dsi2lsl. Some call their parietal sensors S1, S2 and S3.
recognise: {manufacturer: Wearable*Sensing, labels: [F3, F4, C3, C4], channels: [6, 7, 8, 9]}
also_scalp: ["S[1-7]"]
trigger: [TRG]
note: Sensors called S1 to S3 are used under those names. A rename map puts them on the head map.
