# The default calibration: up to 100 inquiries of ten flashes, about eight minutes with rests.
inquiries: 100
flashes: 10
# Like typing, it shows words as well as letters, and repeats them. Repeats also measure how soon this
# typist can respond again.
repeats: true
words: [the, you, and, can, what, please, want, have, need, help, thank, some, how, this, good, time]
rest_every: 20
rest_s: 10
# From this many inquiries on, it ends as soon as more data would not help.
min_inquiries: 40
classifier: auto
