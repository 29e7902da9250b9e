"""For the rehearsal: an Otter course with data and real libraries, and two notebooks for it.

Usage: python -m scripts.rehearsed_course FOLDER. It fills FOLDER/course and FOLDER/notebooks.
"""

import sys
from importlib import import_module
from pathlib import Path

# By name, since the tests' helpers have no types.
masters = import_module("tests.from_otter.masters")

_SET_UP = """
import pandas as pd, seaborn as sns, statsmodels.formula.api as smf
from datascience import Table
from sklearn.cluster import KMeans
points = pd.read_csv("data/points.csv")
sns.scatterplot(points, x="x", y="y")
"""
_QUESTIONS = {
    "fit": (
        "slope = smf.ols('y ~ x', points).fit().params['x']",
        "assert abs(slope - float(open('slope.txt').read())) < 1e-6",
    ),
    "groups": (
        "labels = KMeans(2, random_state=0).fit(points).labels_",
        "assert labels[0] == labels[1] != labels[2]",
    ),
    "table": ("table = Table.read_table('data/points.csv')", "assert table.num_rows == 4"),
    "frame": ("far = points[points.x > 5]", "assert far.y.tolist() == [20, 22]"),
}


def main(folder: Path) -> None:
    (folder / "master/data").mkdir(parents=True)
    (folder / "master/data/points.csv").write_bytes(b"x,y\n0,0\n1,2\n10,20\n11,22\n")
    (folder / "master/slope.txt").write_bytes(b"2")
    master = masters.write_master(
        folder / "master/points.ipynb",
        _SET_UP,
        *(masters.question(name, *parts) for name, parts in _QUESTIONS.items()),
        files=["data"],
        autograder_files=["slope.txt"],
        requirements=["scikit-learn>=1.4", "statsmodels"],
    )
    solution = masters.Course(master).solution
    masters.answering(solution, folder / "notebooks/right.ipynb")
    masters.answering(solution, folder / "notebooks/wrong.ipynb", fit="slope = 1")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
