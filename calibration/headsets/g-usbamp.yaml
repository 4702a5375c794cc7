# g.tec g.USBamp, through its LSL connector.
recognise: {name: "g.USBamp*"}
also_scalp: ["Ch[0-9]*", "[1-9]", "1[0-6]"]
note: All channels are used as EEG. Ignore those with nothing plugged in, and give sites in a rename map.
