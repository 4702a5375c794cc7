"""What a calibration means, for someone who has never heard of an AUC."""

GRADES = (
    (0.9, "The response is strong: typing should work well"),
    (0.8, "The response is clear: typing should work"),
    (0.7, "The response is weak: typing should work, but slowly"),
    (0.0, "The response is very weak: typing will be very slow"),
)
WORTH_CHECKING_BELOW = 0.8
CHECKS = (
    "Check the electrodes with `bcityper check`, above all those at the top and back of the head; that the "
    "typist is awake, sees the letters and silently counts the wanted one; and the timing, with "
    "`bcityper timing`. Then calibrate again."
)


def verdict(auc: float, usable: bool, bad_channels: dict[str, str]) -> str:
    if usable:
        grade = next(words for least, words in GRADES if auc >= least)
    else:
        grade = "No response could be told from chance: typing will not work"
    sentences = [f"{grade} (AUC {auc:.2f}, where 0.5 is chance and 1 is perfect)."]
    if bad_channels:
        faults = ", ".join(f"{name} ({fault})" for name, fault in bad_channels.items())
        sentences.append(f"Seat these electrodes again: {faults}.")
    if not usable or auc < WORTH_CHECKING_BELOW:
        sentences.append(CHECKS)
    return " ".join(sentences)
