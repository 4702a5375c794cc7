"""Each profile against a real outlet that imitates the headset's own program."""

from dataclasses import replace

import pytest

from bcityper.acquisition.description import Description
from bcityper.acquisition.discovery import examine
from bcityper.acquisition.lsl import load_lsl
from bcityper.acquisition.profiles import choose_profile
from bcityper.errors import BcityperError


def labelled(name, rate_hz, labels, **more):
    return Description(name, "EEG", rate_hz, len(labels.split(",")), tuple(labels.split(",")), **more)


def over_lsl(outlet):
    (info,) = load_lsl().resolve_byprop("uid", outlet.get_info().uid(), timeout=30)
    return examine(info)


def layout_of(stream, tmp_path=None, profile_text=None):
    path = None
    if profile_text:
        path = tmp_path / "mine.yaml"
        path.write_text(profile_text, encoding="utf-8")
    name, profile = choose_profile(stream, path)
    return profile.layout(stream, name)


@pytest.mark.parametrize(
    ("labels", "headset", "scalp"),
    [
        (
            "P3 C3 F3 Fz F4 C4 P4 Cz Pz Fp1 Fp2 T3 T5 O1 O2 X3 X2 F7 F8 X1 A2 T6 T4 TRG",
            "dsi-24",
            "P3 C3 F3 Fz F4 C4 P4 Cz Pz Fp1 Fp2 T7 P7 O1 O2 F7 F8 P8 T8",
        ),
        (
            "Fp1 Fp2 F3 F4 Fz Fc1 Fc2 Cz P1 P2 C1 C2 Cp3 Cp4 P5 P6",
            "dsi-24",
            "Fp1 Fp2 F3 F4 Fz FC1 FC2 Cz P1 P2 C1 C2 CP3 CP4 P5 P6",
        ),
        ("P4 Fz Pz F7 PO8 PO7 Oz TRG", "dsi-vr300", "P4 Fz Pz F7 PO8 PO7 Oz"),
        ("S2 F4 C4 S3 S1 C3 F3 TRG", "dsi-7", "S2 F4 C4 S3 S1 C3 F3"),
        ("P4 S2 S3 S4 S5 S6 S7 TRG", "dsi-flex", "P4 S2 S3 S4 S5 S6 S7"),
    ],
)
def test_dsi_headsets_are_recognised_and_only_their_scalp_channels_used(dsi, labels, headset, scalp):
    layout = over_lsl(dsi(labels).open_outlet()).layout
    assert (layout.headset, " ".join(layout.scalp)) == (headset, scalp)
    assert layout.trigger_column == (len(labels.split()) - 1 if "TRG" in labels else None)
    assert (layout.volts_per_unit, layout.simulated) == (1e-6, False)


@pytest.mark.parametrize(
    ("stream", "headset", "scalp"),
    [
        (Description("obci_eeg1", "EEG", 250, 8), "openbci", "Fp1 Fp2 C3 C4 P7 P8 O1 O2"),
        (Description("UN-2019.05.51", "Data", 250, 17), "unicorn", "Fz C3 Cz C4 Pz PO7 Oz PO8"),
        (labelled("Muse", 256, "TP9,AF7,AF8,TP10,Right AUX"), "muse", "TP9 AF7 AF8 TP10"),
        (
            labelled("LiveAmpSN-054207-0168", 500, "Fz,Cz,Pz,ACC_X,ACC_Y,ACC_Z,SampleCounter,DeviceTrigger"),
            "liveamp",
            "Fz Cz Pz",
        ),
        (labelled("g.USBamp-1", 256, "Ch1,Ch2,Ch3"), "g-usbamp", "Ch1 Ch2 Ch3"),
        (labelled("Other", 500, "cz,PZ,Fp1,Status", types=("EEG", "", "EOG", "")), "generic", "Cz Pz"),
    ],
)
def test_other_headsets_are_recognised_and_only_their_scalp_channels_used(stream, headset, scalp):
    layout = over_lsl(stream.open_outlet()).layout
    assert (layout.headset, " ".join(layout.scalp)) == (headset, scalp)
    assert list(layout.scalp.values()) == list(range(len(layout.scalp)))


def test_labels_under_name_are_read_too():
    pylsl = load_lsl()
    info = pylsl.StreamInfo("Amp", "EEG", 2, 256, "int32", "amp")
    channels = info.desc().append_child("channels")
    for site in ("Cz", "Pz"):
        channels.append_child("channel").append_child_value("name", site)
    assert over_lsl(pylsl.StreamOutlet(info)).layout.scalp == {"Cz": 0, "Pz": 1}


def test_a_rename_map_gives_sites_to_a_stream_with_no_labels(tmp_path):
    stream = Description("Amp", "EEG", 250, 4)
    with pytest.raises(BcityperError, match="rename map"):
        layout_of(stream)
    layout = layout_of(stream, tmp_path, "rename: {1: cz, ch3: T3, 4: TRG}")
    assert (layout.headset, layout.scalp, layout.trigger_column) == ("mine", {"Cz": 0, "T7": 2}, 3)


def test_a_rename_map_corrects_wrong_labels_even_when_they_swap(dsi, tmp_path):
    profile = "extends: dsi-flex\nrename: {P4: Cz, S3: P4}\nignore: [S2]"
    assert layout_of(dsi("P4 S2 S3 S4 TRG"), tmp_path, profile).scalp == {"Cz": 0, "P4": 2, "S4": 3}


@pytest.mark.parametrize(
    ("unit", "volts"), [("", 1e-6), ("µV", 1e-6), ("Millivolts", 1e-3), ("V", 1.0), ("0", 1.0), ("-6", 1e-6)]
)
def test_the_declared_unit_is_converted(dsi, unit, volts):
    assert layout_of(dsi("Cz", units=(unit,))).volts_per_unit == pytest.approx(volts)


def test_a_profile_can_replace_the_unit(dsi, tmp_path):
    layout = layout_of(dsi("Cz", units=("counts",)), tmp_path, "unit: uV\nscale: 0,02")
    assert layout.volts_per_unit == pytest.approx(2e-8)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"units": ("counts", "counts")}, "unit \\(counts\\)"),
        ({"units": ("uV", "V")}, "not one known voltage"),
        ({"labels": ("T3", "T7")}, "Columns 1 and 2 are both T7"),
        ({"rate_hz": 0}, "rate is 0 Hz"),
        ({"rate_hz": 1e9}, "20,000 Hz"),
        ({"channels": 5000}, "limit is 1,024"),
        ({"type": "Gaze"}, "type is 'Gaze'"),
        ({"numeric": False}, "text"),
    ],
)
def test_an_unusable_stream_is_refused_with_the_reason(dsi, changes, reason):
    with pytest.raises(BcityperError, match=reason):
        layout_of(replace(dsi("Cz Pz"), **changes))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("renam: {}", "Did you mean 'rename'"),
        ("unit: furlongs", "must be microvolts"),
        ("rename: {S9: Cz}", "renames 'S9'"),
        ("rename: {Cz: Pzz}", "'Pzz'.*not a scalp site"),
    ],
)
def test_a_mistake_in_a_profile_is_named(dsi, tmp_path, text, reason):
    with pytest.raises(BcityperError, match=reason):
        layout_of(dsi("Cz Pz"), tmp_path, text)
