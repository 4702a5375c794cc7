# For a stream that no other profile recognises: channels that are labelled with a scalp site are used.
# Extend it with a rename map for any other labels.
rename: {}
