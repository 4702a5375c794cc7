from pathlib import Path

import pytest

from bcityper.files import write_private


@pytest.fixture
def held_open(tmp_path, monkeypatch):
    """A file that cannot be replaced for so many tries, as on Windows while another program reads it."""
    replace = Path.replace
    monkeypatch.setattr("bcityper.files.REPLACE_PAUSE_S", 0)

    def hold(tries):
        refusals = iter(range(tries))

        def refusing(source, target):
            if next(refusals, None) is not None:
                raise PermissionError(13, "Access is denied")
            return replace(source, target)

        monkeypatch.setattr(Path, "replace", refusing)
        (tmp_path / "file").write_bytes(b"old")
        return tmp_path / "file"

    return hold


def test_a_file_that_is_open_for_a_moment_is_still_replaced(held_open):
    write_private(path := held_open(3), b"new")
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_left_as_it_was_with_no_draft_beside_it(held_open):
    with pytest.raises(PermissionError):
        write_private(path := held_open(1000), b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]
