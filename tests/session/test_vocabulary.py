import random

from bcityper.session.store import User
from bcityper.session.vocabulary import Vocabulary

UNTIDY = (
    "Mail ann.oyelaran@gmail.com by 4 p.m., hi,oyelaran owes 4,250.50 well...okay Zoe\u0308lle’s snake_qux"
)


def test_every_listed_word_can_be_forgotten_in_any_order(tmp_path):
    for seed in range(3):
        learnt = Vocabulary(User(tmp_path, f"typist {seed}"))
        learnt.add(UNTIDY)
        assert len(learnt.learnt_words()) > 6
        while words := list(learnt.learnt_words()):
            assert learnt.forget(word := random.Random(seed).choice(words)), word
        assert "by" in learnt.texts()[0]


def test_forgetting_leaves_simulated_messages_marked(tmp_path):
    learnt = Vocabulary(User(tmp_path, "Ann"))
    learnt.add("a simulated call", simulated=True)
    learnt.add("call ngozi")
    assert learnt.forget("simulated") == 1
    assert learnt.texts() == ["a call", "call ngozi"]
    assert learnt.texts(simulated=False) == ["call ngozi"]


def test_forgetting_takes_only_the_word_in_any_script(tmp_path):
    learnt = Vocabulary(User(tmp_path, "Ann"))
    learnt.add("Η Ελένη ήρθε with Anne-Marie and Anne")
    assert (learnt.forget("ελένη"), learnt.forget("anne-marie"), learnt.forget("")) == (1, 1, 0)
    assert learnt.texts() == ["Η ήρθε with and Anne"]
