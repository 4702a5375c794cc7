import pytest

from bcityper.sites import canonical_site


@pytest.mark.parametrize(
    ("label", "site"),
    [("T3", "T7"), ("t6", "P8"), ("Fc1", "FC1"), (" FPZ ", "Fpz"), ("po10", "PO10"), ("FCC3H", "FCC3h")],
)
def test_sites_get_their_modern_spelling(label, site):
    assert canonical_site(label) == site


@pytest.mark.parametrize("label", ["A2", "M1", "X1", "TRG", "Ch3", "S2", "P0", "P11", "ACC_X", ""])
def test_other_channels_are_not_sites(label):
    assert canonical_site(label) is None
