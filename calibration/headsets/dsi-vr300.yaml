# Wearable Sensing DSI-VR300, through dsi2lsl.
recognise: {manufacturer: Wearable*Sensing, labels: [PO7, PO8, Oz], channels: [7, 8, 9]}
also_scalp: ["S[1-7]"]
trigger: [TRG]
note: Its labels need not be where the sensors sit. Compare them with the headset, and rename any that differ.
