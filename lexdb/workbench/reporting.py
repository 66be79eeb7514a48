"""Analyses of grids, figures and the replication of the papers."""

from lexdb.workbench.evaluating import Evaluating


class Reporting(Evaluating):
    """Analyses of grids, figures and the replication of the papers."""
