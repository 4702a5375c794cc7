import pytest

from bcityper.acquisition.source import Layout
from bcityper.errors import BcityperError
from bcityper.presenter.refresh import ScreenSetup
from bcityper.session.offsets import store_offset, stored_offset

DSI = Layout(
    stream="WS-default", headset="dsi-24", rate_hz=300, labels=("Pz",), scalp={"Pz": 0}, volts_per_unit=1e-6
)
LAPTOP = ScreenSetup(screen=1, width_px=1920, height_px=1080, fullscreen=True, rate_hz=59.94)
MONITOR = LAPTOP.changed(screen=2, width_px=2560)


def test_each_setup_gets_its_own_latest_offset(tmp_path):
    assert stored_offset(tmp_path, DSI, LAPTOP) == (0, None)
    for screen, offset_s in [(LAPTOP, 0.09), (LAPTOP, 0.1), (MONITOR, 0.12)]:
        store_offset(tmp_path, DSI, screen, offset_s)
    assert stored_offset(tmp_path, DSI, LAPTOP.changed(rate_hz=60.1)) == (0.1, None)
    assert stored_offset(tmp_path, DSI, MONITOR) == (0.12, None)
    assert stored_offset(tmp_path, DSI.changed(headset="muse"), LAPTOP) == (0, None)
    assert stored_offset(tmp_path, DSI.changed(simulated=True), LAPTOP) == (0, None)


@pytest.mark.parametrize(
    ("layout", "screen", "news"),
    [
        (DSI, MONITOR, "2560×1080"),
        (DSI, LAPTOP.changed(rate_hz=144), "144.0 Hz"),
        (DSI, LAPTOP.changed(fullscreen=False), "in a window"),
        (DSI.changed(rate_hz=600), LAPTOP, "600 Hz"),
    ],
)
def test_a_changed_screen_or_rate_is_noticed(tmp_path, layout, screen, news):
    store_offset(tmp_path, DSI, LAPTOP, 0.1)
    offset_s, notice = stored_offset(tmp_path, layout, screen)
    assert offset_s == 0.1
    assert news in notice.partition("Now")[2]


def test_a_damaged_file_is_named(tmp_path):
    path = store_offset(tmp_path, DSI, LAPTOP, 0.1)
    path.write_bytes(path.read_bytes()[:30])
    with pytest.raises(BcityperError, match=path.name):
        stored_offset(tmp_path, DSI, LAPTOP)
