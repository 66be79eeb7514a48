"""The gcm learner."""

from lexdb.learners.declaration import Learner

LEARNER = Learner("gcm", "", __name__, ())
