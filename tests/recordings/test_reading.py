import gzip

import edfio
import mne
import mne_bids
import numpy as np
import pytest
from scipy.io import savemat

from bcityper.errors import BcityperError
from bcityper.recordings.events import why_untrainable
from bcityper.recordings.reading import read_foreign
from tests.recordings.files import noise, plain_raw, streamer_rows, write_rows, write_xdf, xdf_stream

EVENTS = [(256, "Target"), (512, "NonTarget"), (700, "blink")]


def saved(folder, raw, name="a_raw.fif"):
    path = folder / name
    raw.save(path, verbose="error") if ".fif" in name else raw.export(path, verbose="error")
    return path


@pytest.mark.parametrize("name", ["a_raw.fif", "a_raw.fif.gz", "é a.edf", "a.bdf", "a.vhdr"])
def test_what_mne_reads_opens_with_its_flashes(tmp_path, name):
    recording = read_foreign(saved(tmp_path, plain_raw(EVENTS), name))
    np.testing.assert_allclose(recording.raw.get_data(), noise(3, 2600) * 1e-6, atol=1e-8)
    assert (recording.onsets().tolist(), recording.labels().tolist()) == ([256, 512], ["target", "nontarget"])
    assert any("blink" in name for name in recording.raw.annotations.description)


def test_eeglab_opens_with_its_boundaries(tmp_path):
    events = np.array([("TARGET", 257.0), ("boundary", 400.5)], dtype=[("type", "O"), ("latency", "O")])
    sites = np.array([("T3",), ("Cz",)], dtype=[("labels", "O")])
    sizes = {"srate": 256.0, "nbchan": 2, "pnts": 900, "trials": 1, "xmin": 0.0}
    savemat(tmp_path / "a.set", {"EEG": {"data": noise(2, 900), "chanlocs": sites, "event": events, **sizes}})
    recording = read_foreign(tmp_path / "a.set")
    assert (recording.raw.ch_names, recording.onsets().tolist()) == (["T7", "Cz"], [256])
    assert recording.boundaries().tolist() == [400]


@pytest.mark.parametrize(
    ("labels", "scalp"),
    [
        (["EEG Fp1-REF", "EEG T5-REF", "EEG A1-REF", "ECG"], ["Fp1", "P7"]),
        (["Fc5.", "Cz..", "HEOG", "Nose", "ACC_X"], ["FC5", "Cz"]),
        (["A1", "A2", "B1", "B2", "C1", "EXG1"], ["A1", "A2", "B1", "B2", "C1"]),
        (["Fp1-F7", "F7-T3", "T3-T5"], ["Fp1-F7", "F7-T3", "T3-T5"]),
        (["T3", "T7", "cz"], ["T3", "T7", "Cz"]),
    ],
)
def test_only_scalp_channels_are_eeg(tmp_path, labels, scalp):
    assert read_foreign(saved(tmp_path, plain_raw(names=labels))).raw.pick("eeg").ch_names == scalp


def test_a_profile_names_numbered_channels(tmp_path):
    (tmp_path / "cap.yaml").write_text("rename: {Channel 1: Pz, 3: T3}")
    path = saved(tmp_path, plain_raw(names=["Channel 1", "Channel 2", "Channel 3"]))
    assert read_foreign(path, headset=str(tmp_path / "cap.yaml")).raw.pick("eeg").ch_names == ["Pz", "T7"]


@pytest.mark.parametrize(
    "names", [("TARGET", "non-target"), ("Target/2", "Non_Target/1"), ("33285", "33286")]
)
def test_usual_names_are_recognised(tmp_path, names):
    recording = read_foreign(saved(tmp_path, plain_raw([(300, names[0]), (300, "flash"), (600, names[1])])))
    assert recording.labels().tolist() == ["target", "nontarget"]
    assert why_untrainable(recording) is None


def test_other_names_are_listed_and_never_guessed(tmp_path):
    names = ["Stimulus/S  1", "Stimulus/S  1", "Stimulus/S  2", "target/cue", "standard"]
    path = saved(tmp_path, plain_raw(list(zip(range(100, 600, 100), names, strict=True))))
    unlabelled = read_foreign(path)
    assert not len(unlabelled.onsets())
    assert "'Stimulus/S  1' (2)" in why_untrainable(unlabelled)
    assert "--target" in why_untrainable(unlabelled)
    mapped = read_foreign(path, target=["s 2"], nontarget=["S  1", "Standard"])
    assert mapped.labels().tolist() == ["nontarget", "nontarget", "target", "nontarget"]
    with pytest.raises(BcityperError, match=r"no event called 'S 3'.*S  2"):
        read_foreign(path, target=["S 3"])
    with pytest.raises(BcityperError, match="both"):
        read_foreign(path, target=["Stimulus"], nontarget=["S 1"])


def test_flags_replace_the_usual_names(tmp_path):
    recording = read_foreign(saved(tmp_path, plain_raw(EVENTS)), target=["blink"])
    assert (recording.onsets().tolist(), recording.labels().tolist()) == ([512, 700], ["nontarget", "target"])


def test_codes_on_a_trigger_channel_are_events_wherever_the_file_starts(tmp_path):
    samples = np.zeros((2, 1000))
    samples[1] = 1 << 20
    samples[1, 300:305] += 1
    samples[1, 305:310] += 2
    raw = mne.io.RawArray(
        samples, mne.create_info(["Cz", "Status"], 256, ["eeg", "stim"]), 5000, verbose="error"
    )
    recording = read_foreign(saved(tmp_path, raw.set_meas_date(1e9)), target=["2"], nontarget=["1"])
    assert (recording.onsets().tolist(), recording.labels().tolist()) == ([300, 305], ["nontarget", "target"])


def test_bids_runs_are_joined_but_people_are_not(tmp_path):
    def add(subject, run):
        path = mne_bids.BIDSPath(
            subject=subject, session="a", task="x", run=run, datatype="eeg", root=tmp_path
        )
        mne_bids.write_raw_bids(
            plain_raw(EVENTS), path, format="BrainVision", allow_preload=True, verbose="error"
        )
        return path.fpath

    first, _ = add("01", 1), add("01", 2)
    joined = read_foreign(tmp_path)
    assert (joined.onsets().tolist(), joined.boundaries().tolist()) == ([256, 512, 2856, 3112], [2600])
    add("02", 1)
    assert read_foreign(first).labels().tolist() == ["target", "nontarget"]
    assert read_foreign(tmp_path / "sub-02").raw.n_times == 2600
    with pytest.raises(BcityperError, match=r"(?s)3 recordings.*sub-01"):
        read_foreign(tmp_path)


def test_openvibe_flashes_fall_at_their_onsets_not_at_their_labels(shared_data):
    gdf, fif = (read_foreign(shared_data / name) for name in ("files/openvibe/p300.gdf", "eeg/p3k-2_raw.fif"))
    assert (gdf.onsets().tolist(), gdf.labels().tolist()) == (fif.onsets().tolist(), fif.labels().tolist())


def test_an_edf_with_pauses_is_refused(tmp_path):
    path = tmp_path / "a.edf"
    edfio.Edf([edfio.EdfSignal(noise(1, 768)[0], 256, label="Cz")], annotations=()).write(path)
    path.write_bytes(path.read_bytes().replace(b"EDF+C", b"EDF+D").replace(b"+2\x14\x14", b"+7\x14\x14"))
    with pytest.raises(BcityperError, match="pauses"):
        read_foreign(path)


@pytest.mark.parametrize(
    "name", ["a.csv", "a.csv.gz", "a.xdf", "a.fif", "a.edf", "a.gdf", "a.vhdr", "a.set", "a.doc"]
)
@pytest.mark.parametrize(
    "content", [b"", b"Dear Sam,\nhello\n", np.random.default_rng(0).bytes(5000)], ids=len
)
def test_an_empty_or_wrong_file_is_named_in_two_lines(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BcityperError, match=name) as refusal:
        read_foreign(tmp_path / name)
    assert len(str(refusal.value).splitlines()) <= 2


@pytest.mark.parametrize("kept", [0.31, 0.9])
@pytest.mark.parametrize(
    "write",
    [
        lambda folder: saved(folder, plain_raw(EVENTS)),
        lambda folder: saved(folder, plain_raw(EVENTS), "a_raw.fif.gz"),
        lambda folder: saved(folder, plain_raw(EVENTS), "a.edf"),
        lambda folder: saved(folder, plain_raw([(2500, "Target"), (2590, "x")]), "a.vhdr").with_suffix(
            ".eeg"
        ),
        lambda folder: write_rows(folder / "a.csv", streamer_rows()),
        lambda folder: write_xdf(
            folder / "a.xdf", xdf_stream("a", "EEG", 300, np.arange(900) / 300, noise(900, 2))
        ),
    ],
)
def test_a_file_that_is_cut_short_is_refused(tmp_path, write, kept):
    path = write(tmp_path)
    content = path.read_bytes()
    assert read_foreign(path).raw.n_times >= 600
    path.write_bytes(content[: int(len(content) * kept)])
    with pytest.raises(BcityperError, match="cut short"):
        read_foreign(path)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.xdfz", "a.fif.gz"])
def test_a_gzip_bomb_is_refused_before_it_is_unpacked(tmp_path, name):
    top = b"# Sample_Frequency_(Hz) =,300\nTime,Cz,Pz\n"
    (tmp_path / name).write_bytes(gzip.compress(top) + gzip.compress(b"0.5,1.0,1.0\n" * 400_000) * 800)
    with pytest.raises(BcityperError, match="unpacks to over"):
        read_foreign(tmp_path / name)


def test_a_missing_path_and_a_stray_folder_say_what_would_do(tmp_path):
    with pytest.raises(BcityperError, match="does not exist"):
        read_foreign(tmp_path / "nothing.edf")
    (tmp_path / "notes.txt").touch()
    with pytest.raises(BcityperError, match=r"(?s)holds notes\.txt.*BciPy session"):
        read_foreign(tmp_path)
