import pytest

from bcityper.acquisition.description import Description

DSI_LABELS = "P3 C3 F3 Fz F4 C4 P4 Cz Pz Fp1 Fp2 T3 T5 O1 O2 X3 X2 F7 F8 X1 A2 T6 T4 TRG"


@pytest.fixture
def outlets():
    """Open outlets that are closed after the test, even if it fails."""

    class Outlets(dict):
        def open(self, key, stream):
            self[key] = stream.open_outlet()

    opened = Outlets()
    yield opened
    opened.clear()


@pytest.fixture
def dsi():
    """What dsi2lsl declares."""

    def declare(labels=DSI_LABELS, **changes):
        labels = tuple(labels.split())
        fields = {"name": "WS-default", "manufacturer": "WearableSensing", "source_id": "first"} | changes
        each = {"units": ("microvolts",) * len(labels), "types": ("EEG",) * len(labels)}
        return Description(
            **{"type": "EEG", "rate_hz": 300} | each | fields, channels=len(labels), labels=labels
        )

    return declare
