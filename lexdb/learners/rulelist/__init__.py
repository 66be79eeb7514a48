"""The rulelist learner."""

from lexdb.learners.declaration import Learner

LEARNER = Learner("rulelist", "", __name__, ())
