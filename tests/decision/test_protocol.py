import pytest

from bcityper import BcityperError, Speller
from bcityper.decision.policies import QUERY_POLICIES
from bcityper.decision.protocol import TypingProtocol, load_protocol
from bcityper.decision.query import QueryPolicy
from bcityper.decision.stimulus import Stimulus
from bcityper.settings import builtin_files
from tests.decision.driving import STRONG, type_phrase


@pytest.mark.parametrize("name", builtin_files("protocols"))
def test_a_protocol_survives_being_stored(name):
    protocol = load_protocol(name)
    assert TypingProtocol.checked(protocol.model_dump(mode="json"), "stored") == protocol


def test_the_defaults_are_those_of_copy():
    assert load_protocol("copy") == TypingProtocol()


def test_a_users_file_may_bring_its_own_alphabet(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "extends: copy\nsymbols: да\nlanguage_model: uniform\nStopping:\n  Rule: MP\n", encoding="utf-8"
    )
    speller = Speller(path, STRONG)
    type_phrase(speller, "дада")
    assert speller.protocol.stopping.rule == "margin"


def test_yes_and_no_need_no_quotes(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text("extends: talk\nquick_phrases: [Yes, no, 911, thank you]\n", encoding="utf-8")
    assert load_protocol(path).quick_phrases == ("yes", "no", "911", "thank you")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("inquiry_lenght: 5", "inquiry_length"),
        ("query: top-m", "top-n"),
        ("stopping: {threshold: 1}", "stopping.threshold"),
        ("quick_phrases: [café]", "'é'"),
        ("keep_evidence: false", "keep_evidence: true"),
    ],
)
def test_a_bad_protocol_names_its_fault(tmp_path, line, reason):
    path = tmp_path / "mine.yaml"
    path.write_text(f"extends: talk\n{line}\n", encoding="utf-8")
    with pytest.raises(BcityperError, match=reason):
        load_protocol(path)


def test_a_researcher_can_add_a_query_policy():
    class OnlyQ(QueryPolicy):
        def next_flash(self, posterior, inquiry):
            return None if inquiry.stimuli else Stimulus.adding(inquiry.text, "q")

    QUERY_POLICIES.register("only-q", OnlyQ)
    speller = Speller(load_protocol("bcipy").changed(query="only-q"))
    assert [selection.text_after for selection in type_phrase(speller, "qq")] == ["q", "qq"]
