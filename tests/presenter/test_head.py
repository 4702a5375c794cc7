import mne
import numpy as np

from bcityper.presenter.head import head_position
from bcityper.sites import canonical_site


def test_positions_agree_with_the_spherical_montage_of_mne():
    montage = mne.channels.make_standard_montage("spherical_1005").get_positions()["ch_pos"]
    sites = {canonical_site(name): xyz for name, xyz in montage.items() if canonical_site(name)}
    assert len(sites) > 300
    for site, (x, y, z) in sites.items():
        from_cz = np.degrees(np.arctan2(np.hypot(x, y), z)) / 72  # Fpz is 72 degrees from Cz
        expected = from_cz * np.array([x, y]) / max(np.hypot(x, y), 1e-9)
        assert np.hypot(*(head_position(site) - expected)) < 0.15, site


def test_a_name_that_is_no_site_has_no_position():
    assert [head_position(name) for name in ("Ch1", "TRG", "", "3")] == [None] * 4
