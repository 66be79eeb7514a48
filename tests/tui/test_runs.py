import pytest

from lexdb.tui import results


@pytest.fixture
def best(small):
    return small.scores("sweep").row(0, named=True)


@pytest.fixture
def user(user, best):
    return user.press("f5").sees("sweep", f"{best['form_accuracy']:.3f}")


def test_an_error_opens_as_a_word_under_its_config(user, small, best):
    error = results.errors(small.stored_run("sweep"), best["config"], "folds")["base_spelling"][0]
    user.press("enter", "enter").sees(error).press("enter")
    user.sees(f" {error} /", f"k={best['k']}", "as if new;")
    user.press("escape").sees("Configs, best first", error)


def test_confusions_effects_plots_and_weights(user, small, best):
    user.press("tab", "tab", "right").sees("attested ╲ predicted")
    right = results.confusion_matrix(small.stored_run("sweep"), best["config"], "folds")["je"].max()
    assert f" {right} " in user.line("│ je ")
    user.press("right").sees(
        "Mean form_accuracy", f"{results.effects(small.stored_run('sweep'))['mean'][0]:.3f}"
    )
    user.press("right").sees("Configs by form_accuracy", "█")
    ratio = results.gain_ratios(small.stored_run("sweep"), best["config"]).filter(feature="coda_1")[
        "gain_ratio"
    ][0]
    assert f"{ratio:.3f}  ━" in user.press("right").line("coda_1")
    user.press("right", "tab").sees("╲", "onset_2", "0.00")


def test_each_config_has_one_row_and_the_best_comes_first(user, small):
    small.run("mbl", "small", name="thrice", folds=2, test=["rated", "small"], k="1,3,9")
    [held_out, _, own] = results.rankings(small.stored_run("thrice"))
    assert (held_out["test"][0], own["test"][0]) == ("folds", "small")
    assert sorted(held_out["config"]) == [1, 2, 3]
    assert held_out["form_accuracy"].is_sorted(descending=True)
    user.sees("thrice").press("home").sees("best first on folds", " of 3 ")
    user.press("t", "t").sees("best first on small")


def test_a_run_that_lexdb_made_for_itself_is_marked(user):
    user.sees("for rules: mgl-small", without=["for rules: sweep"])
