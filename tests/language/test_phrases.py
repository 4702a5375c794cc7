import pytest

from bcityper.errors import BcityperError
from bcityper.language.phrases import MAX_PHRASE_LIST_BYTES, read_phrases


def test_a_list_saved_on_windows_reads_like_a_clean_one(tmp_path):
    (tmp_path / "list.txt").write_bytes("\ufeffHello  World \r\n\r\n\tgood night\r\n".encode())
    assert read_phrases(tmp_path / "list.txt") == ["hello world", "good night"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"fine\n\nnot fine!\n", "line 3.*'!'"),
        (b" \n", "empty"),
        ("hello".encode("utf-16"), "UTF-8"),
        ("hello".encode("utf-16-le"), "UTF-8"),
        (b"{\\rtf1 hello}", "plain text"),
        (b"a" * (MAX_PHRASE_LIST_BYTES + 1), "over 1 MB"),
    ],
    ids=["symbol", "empty", "utf-16", "utf-16-bare", "rtf", "huge"],
)
def test_a_bad_list_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "list.txt").write_bytes(content)
    with pytest.raises(BcityperError, match=message):
        read_phrases(tmp_path / "list.txt")


def test_a_missing_list_is_named(tmp_path):
    with pytest.raises(BcityperError, match=r"no file called .*list\.txt"):
        read_phrases(tmp_path / "list.txt")
