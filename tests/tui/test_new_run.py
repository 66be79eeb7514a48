import threading

from lexdb.learners import LEARNERS
from lexdb.runs import runner


def test_the_form_follows_each_learners_declaration(user):
    user.press("f6").sees("Settings of mbl", without=["syllables", "group by"])
    user.click("Settings of").press("/")
    for learner in LEARNERS.values():
        user.sees(
            f"lexdb run {learner.name} small", *(s.name.replace("_", " ") for s in learner.settings)
        )
        user.press("enter", "down", "enter")


def test_it_counts_configs_and_explains_a_wrong_value(user):
    user.press("f6").sees("1 config").click("Settings of")
    user.press("tab", "tab").type("1,2,3").sees("3 configs")
    user.press("down").type("yes,no").sees("6 configs", "--syllables 1,2,3 --stress yes,no")
    user.type("o").sees("Unknown stress 'noo'")


def test_the_papers_grid(user):
    user.press("f6").sees("1 config").click("Settings of")
    user.press("tab", "enter", "down", "enter").sees("23,040 configs", "1,2,3,4")


def test_a_run_shows_progress_can_be_cancelled_and_resumes(user, small, monkeypatch):
    computing, gate, compute = threading.Event(), threading.Event(), runner.compute

    def held(*unit):
        computing.set()
        gate.wait(600)
        return compute(*unit)

    monkeypatch.setattr(runner, "compute", held)
    user.press("f6").endless = "run"
    user.press("ctrl+r")
    while not (computing.is_set() and "unfinished" in small.runs()["status"][-1]):
        user.send()
    user.sees("Cancel", "0%").endless = None
    user.press("ctrl+c").sees("Cancelled.")
    assert small.runs()["status"][-1].startswith("unfinished")
    user.press("f5").sees("unfinished: mbl-small")
    gate.set()
    user.press("f6", "ctrl+r").sees("Stored as the run mbl-small")
    user.press("f5").sees(f"{small.scores('mbl-small')['class_accuracy'][0]:.3f}")
