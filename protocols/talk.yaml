# Free typing: as copy, with digits, punctuation, commands, quick phrases and rest.
extends: copy
symbols: "abcdefghijklmnopqrstuvwxyz 0123456789'.,?!"
commands: true
quick_phrases: ["yes", "no"]
stopping:
  threshold: 0.8 # surer than copy, since a talker often looks away
