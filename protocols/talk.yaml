# Free typing: as copy, with digits, punctuation, commands, quick phrases and rest.
extends: copy
symbols: "abcdefghijklmnopqrstuvwxyz 0123456789'.,?!"
commands: true
quick_phrases: ["yes", "no"]
