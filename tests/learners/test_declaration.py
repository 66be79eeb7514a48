import pytest

from lexdb import LexdbError
from lexdb.learners import LEARNERS, learner_named

MBL = LEARNERS["mbl"]


def test_a_run_covers_the_product_of_its_values():
    configs = MBL.configs({"metric": "overlap, MVDM", "k": [1, 3, 3], "stress": "yes,no"})
    assert len(configs) == 8
    assert {(c["metric"], c["k"], c["stress"]) for c in configs} == {
        (metric, k, stress)
        for metric in ("overlap", "mvdm")
        for k in (1, 3)
        for stress in (True, False)
    }


def test_a_given_setting_narrows_a_grid():
    assert len(MBL.configs({}, "paper")) == 23_040
    assert len(MBL.configs({"syllables": "2,3,4"}, "paper")) == 17_280


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"metric": "mvmd"}, "Did you mean mvdm"),
        ({"metrik": "mvdm"}, "Did you mean metric"),
        ({"k": "0"}, "whole number from 1"),
        ({"k": "1.5"}, "whole number from 1"),
        ({"k": ""}, "Give k a value"),
        ({"stress": "maybe"}, "yes, no"),
        ({"k": range(1, 101), "size": range(20_000)}, "at most 1,000,000"),
    ],
)
def test_a_bad_setting_is_named_with_its_remedy(settings, message):
    with pytest.raises(LexdbError, match=message):
        MBL.configs(settings)


def test_a_mistyped_learner_gets_the_nearest():
    with pytest.raises(LexdbError, match="Did you mean c45"):
        learner_named("C4.5")


def test_settings_of_one_name_have_one_type_since_they_share_a_column():
    types = {}
    for learner in LEARNERS.values():
        for setting in learner.settings:
            assert types.setdefault(setting.name, type(setting.default)) is type(setting.default)
