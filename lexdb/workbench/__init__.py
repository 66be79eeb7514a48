"""The library's front door: one method for each command, gathered from a module per subject."""

from lexdb.workbench.browsing import Browsing
from lexdb.workbench.exporting import Exporting
from lexdb.workbench.neighbours import Neighbours
from lexdb.workbench.predicting import Predicting
from lexdb.workbench.reporting import Reporting
from lexdb.workbench.stimuli import Stimuli


class Workbench(Reporting, Stimuli, Browsing, Exporting, Predicting, Neighbours):
    """A store, with a method for each command. Rows come back as Polars frames."""
