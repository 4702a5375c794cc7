import time

from hypothesis import given
from hypothesis import strategies as st

from bcityper.console.headsets import Headset, Search
from bcityper.console.status import Ending, Status
from bcityper.console.steps import standing
from bcityper.console.wording import plain
from bcityper.session.store import User
from tests.rigs import USER


def checked(went_well=True, age_s=0, **facts):
    ending = Ending(went_well=went_well, headline="")
    return Status(**{"user": USER, "simulated": True} | facts, updated_s=time.time() - age_s, ending=ending)


def test_only_a_recent_good_check_of_this_typist_and_headset_counts(calibrated):
    user = User(calibrated, USER)
    assert standing(user, True, checked()).next_step == "practice"
    for last in (
        None,
        checked(False),
        checked(age_s=3 * 3600),
        checked(user="Ann"),
        checked(simulated=False),
    ):
        assert standing(user, True, last).next_step == "check"


def test_a_simulated_calibration_does_not_count_for_a_real_headset(calibrated):
    real = standing(User(calibrated, USER), False, checked(simulated=False))
    assert (real.next_step, real.is_new) == ("calibrate", True)


def test_a_headset_is_taken_unasked_only_if_it_is_real_and_alone():
    real, other, made_up = (Headset(name, name, "", name == "c") for name in "abc")
    assert Search([real], {}).obvious == real
    assert [Search(found, {}).obvious for found in ([], [real, other], [made_up])] == [None] * 3


def test_advice_for_a_terminal_is_left_out():
    message = "Ann has no usable model. Run `bcityper calibrate --user Ann` first.\nThen rest. Or add --x."
    assert plain(message) == "Ann has no usable model. Then rest."


@given(st.text(alphabet="ab -`", min_size=1), st.text())
def test_the_cause_is_always_kept(cause, advice):
    assert plain(f"{cause}. {advice}").startswith(f"{cause.lstrip()}.")
