"""The mgl learner."""

from lexdb.learners.declaration import Learner

LEARNER = Learner("mgl", "", __name__, ())
