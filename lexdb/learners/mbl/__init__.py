"""The mbl learner."""

from lexdb.learners.declaration import Learner

LEARNER = Learner("mbl", "", __name__, ())
