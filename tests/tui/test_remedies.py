import pytest

from lexdb.tui.remedies import reworded


@pytest.mark.parametrize(
    ("error", "shown"),
    [
        ("--group-by needs --holdout or --folds.", "group by needs holdout or folds."),
        ("x exists. Choose another name, or add --replace.", "x exists. Choose another name."),
        ("Name another file with --db.", "Name another file with --db."),
        ("Parser Error\nLINE 1: SELECT ( --name", "Parser Error\nLINE 1: SELECT ( --name"),
    ],
)
def test_remedies_name_fields_and_not_flags(error, shown):
    assert reworded(error) == shown
