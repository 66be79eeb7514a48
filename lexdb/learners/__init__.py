"""The learners. Each is a package that declares its settings, with a `learn` module.

A declaration imports nothing heavy, since the command line reads them all to make its options.
"""

from lexdb.errors import unknown
from lexdb.learners import c45, gcm, mbl, mgl, rulelist
from lexdb.learners.declaration import Learner

LEARNERS: dict[str, Learner] = {m.LEARNER.name: m.LEARNER for m in (mbl, mgl, c45, gcm, rulelist)}


def learner_named(name: str) -> Learner:
    if name not in LEARNERS:
        raise unknown("learner", name, LEARNERS)
    return LEARNERS[name]
