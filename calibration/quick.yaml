# About a minute for a returning typist: today's flashes add to their earlier calibrations.
extends: standard
inquiries: 40
min_inquiries: 14
earlier_sessions: 3
