"""The c45 learner."""

from lexdb.learners.declaration import Learner

LEARNER = Learner("c45", "", __name__, ())
