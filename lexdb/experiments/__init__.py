"""Tasks, the runner, statistics, figures and reports."""
