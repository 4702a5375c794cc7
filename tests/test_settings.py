import pytest
from hypothesis import given
from hypothesis import strategies as st

from bcityper.decision.protocol import load_protocol
from bcityper.errors import BcityperError
from bcityper.session.calibration_plan import load_calibration
from bcityper.settings import builtin_files

CLEAN = "extends: paper\nstopping:\n  threshold: 0.9\n"


def protocol_from(folder, text):
    (folder / "own.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_protocol(folder / "own.yaml")


def test_every_built_in_protocol_loads():
    assert {load_protocol(name).calibration for name in builtin_files("protocols")} == {"standard", "paper"}
    assert [load_calibration(name).flashes for name in builtin_files("calibration")] == [10, 10, 10]


def test_a_file_changes_only_what_it_names(tmp_path):
    own = protocol_from(tmp_path, CLEAN)
    assert (own.stopping.rule, own.stopping.threshold, own.inquiry_length) == ("margin", 0.9, 10)


@pytest.mark.parametrize(
    "written",
    [
        CLEAN.replace("0.9", "0,9"),
        CLEAN.upper(),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, written):
    assert protocol_from(tmp_path, written) == protocol_from(tmp_path, CLEAN)


def test_values_mean_what_they_say_whatever_yaml_would_make_of_them(tmp_path):
    (tmp_path / "own.yaml").write_text(
        "inquiries: 040\nwords: [yes, no, on, 12]\nrepeats: no\nmin_inquiries:"
    )
    own = load_calibration(tmp_path / "own.yaml")
    assert (own.inquiries, own.repeats, own.min_inquiries) == (40, False, None)
    assert own.words == ("yes", "no", "on", "12")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("stopping: {treshold: 0.9}", "Did you mean 'threshold'"),
        ("stopping: {rule: margine}", "Did you mean 'margin'"),
        ("stopping: {threshold: 85}", "less than 1"),
        ("max_ratio: 1,000", "1,000"),
        ("pace: {flash_s: yes}", "valid number.*'yes'"),
        ("query:", "query.*got nothing"),
        ("quick_phrases: water", "a list"),
        ("stopping:\n\trule: margin", r"line 2.*\n.*indent with spaces"),
        ('language_model: "C:\\Users\\Ann"', r"line 1.*\n.*Windows path"),
        ("# Zoë\nextends: copy".encode("cp1252"), "UTF-8"),
        ("extends: own.yaml", "circle"),
        ("extends:", "'extends' is empty"),
        ("extends: papr", "Did you mean 'paper'"),
        ("query: top-n\nQuery: informative", "line 2 sets 'Query' a second time"),
        ("a: &a [1]\nb: [*a, *a]", "alias"),
        ("a: !!python/object/apply:os.getcwd []", "tag"),
        ("a: " + "[" * 5000, "nested"),
        ("#" * 200_000, "too large"),
        ("", "key: value"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(BcityperError, match=cause):
        protocol_from(tmp_path, text)


@given(
    st.lists(st.tuples(st.integers(0, 300), st.binary(max_size=4) | st.sampled_from([b": ", b"\n- ", b"{"])))
)
def test_a_damaged_protocol_loads_or_is_refused_in_words(tmp_path_factory, damage):
    content = bytearray(builtin_files("protocols")["paper"].read_bytes())
    for at, replacement in damage:
        content[at : at + 2] = replacement
    try:
        assert protocol_from(tmp_path_factory.mktemp("fuzz"), bytes(content)).inquiry_length >= 2
    except BcityperError as error:
        assert str(error)
