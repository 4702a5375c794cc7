# Wearable Sensing DSI-Flex, through dsi2lsl. Its sensors can be put anywhere.
recognise: {manufacturer: Wearable*Sensing, labels: [S4, S5, S6, S7]}
also_scalp: ["S[1-7]"]
trigger: [TRG]
note: Its labels, even P4, do not say where the sensors sit. Give their sites in a rename map.
