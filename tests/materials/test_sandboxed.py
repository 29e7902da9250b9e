"""A course's files and libraries as student code and the judge find them."""

import contextlib
import importlib
import mmap
import sqlite3
import sys
import tempfile
from pathlib import Path

import pytest

from attention_grader.grading.workplace import Workplace
from attention_grader.limits import MB
from attention_grader.sandbox.confinement.walls import _FORKS_PER_RULESET
from attention_grader.sandbox.host import Sandbox
from attention_grader.sandbox.working_copy import WorkingCopy
from tests.materials.making import gathered, wheel, write
from tests.sandbox.confinements import CONFINEMENTS, zygote_under


@contextlib.contextmanager
def sandbox_for(materials, tmp_path, confinement="Landlock"):
    with Workplace(materials.needs(), materials.in_zip) as workplace:
        zygote = zygote_under(confinement, tmp_path)
        with Sandbox(extras=workplace.extras, zygote=zygote) as sandbox:
            yield sandbox


def seen(sandbox, *cells, helpers=None):
    """The value that the cells leave in `seen`. None of them may fail."""
    with sandbox.run(dict(enumerate(cells, 1)), helpers) as student:
        assert not student.failures
        return student.binding("seen").value


WORKS = """def works(code):
    try:
        exec(code, {})
    except (OSError, ImportError):
        return False
    return True"""


@pytest.mark.parametrize("confinement", CONFINEMENTS)
def test_student_code_has_the_courses_materials_and_no_others(folder, index, tmp_path, confinement):
    package = {"first/__init__.py": "import second", "first/table.txt": "7"}
    wheel(index, "first", "1.0", package, "Requires-Dist: second")
    wheel(index, "second", "2.0")
    write(folder, {"data/a.csv": "x\n1\n2", "key.csv": "3", "tools.py": "TWO = 2"})
    with contextlib.closing(sqlite3.connect(folder / "a.db")) as database:
        database.execute("create table t (x)")
    materials = gathered(
        folder,
        "import pandas",
        files=["data", "tools.py", "a.db"],
        autograder_files=["key.csv"],
        requirements=["first", "openpyxl"],
    )
    allowed = [
        "import pandas, tools; assert pandas.read_csv('data/a.csv').x.max() == tools.TWO",
        "import pandas; pandas.DataFrame([1]).to_excel('a.xlsx'); pandas.read_excel('a.xlsx')",
        "import scipy.special; assert scipy.special.comb(4, 2) == 6",
        "import first; assert open(first.__path__[0] + '/table.txt').read() == '7'",
        "from importlib.metadata import version; assert version('Second') == '2.0'",
        "import sqlite3; sqlite3.connect('a.db', isolation_level=None).execute('drop table t')",
        "import shutil; shutil.copy2('tools.py', 'copy.py')",
        "open('/proc/self/maps').read()",
    ]
    forbidden = [
        "open('key.csv')",
        "import flask",
        "import attention_grader",
        "from importlib.metadata import version; version('otter-grader')",
    ]
    if confinement != "file modes":
        forbidden.append(f"open({importlib.util.find_spec('otter').origin!r})")
    with sandbox_for(materials, tmp_path, confinement) as sandbox:
        assert seen(sandbox, WORKS, f"seen = [*filter(works, {allowed + forbidden})]") == allowed


def test_calls_that_only_seem_to_succeed_change_no_file(folder, tmp_path):
    write(tmp_path, {"results.json": ""})
    path = tmp_path / "results.json"
    before = path.stat()
    cell = f"import os; p = {str(path)!r}; os.chmod(p, 0o777); os.utime(p, (1, 1)); seen = 1"
    with sandbox_for(gathered(folder), tmp_path) as sandbox:
        assert seen(sandbox, cell, "os.chown(p, 65534, 65534)")
    assert path.stat() == before


@pytest.mark.parametrize("confinement", CONFINEMENTS)
def test_what_one_student_does_to_the_files_the_next_never_sees(folder, tmp_path, confinement):
    files = {"a": "1", "b": "2", "c": "3", "d/e": "4", "f/g": "5", "same": "6"}
    write(folder, files)
    look = (
        "from pathlib import Path\n"
        "seen = {str(p): p.read_text() for p in Path().rglob('*') if p.is_file()}"
    )
    change = """import mmap, os, shutil
open('a', 'w').write('9')
with open('b', 'r+b') as file, mmap.mmap(file.fileno(), 1) as mapped:
    mapped[0] += 1
os.rename('c', 'd/e')
shutil.rmtree('f')
open('f', 'w').write('7')
os.mkdir('c')"""
    with sandbox_for(gathered(folder, files=["."]), tmp_path, confinement) as sandbox:
        changed = seen(sandbox, change, look, helpers={"same": b"own", "d/own": b"8"})
        assert changed == {"a": "9", "b": "3", "d/e": "3", "d/own": "8", "f": "7", "same": "6"}
        assert seen(sandbox, look) == files


def test_an_unchanged_file_is_not_copied_again(folder, tmp_path):
    write(folder, {"a": "1"})
    copy = WorkingCopy([folder], tmp_path / "copy")
    copy.restore()
    write(folder, {"a": "2"})
    # On a file system in memory it is, since a write there can go unnoticed.
    assert (copy.restore() / "a").read_text() == ("1" if copy._sees_every_write else "2")


def test_a_write_through_memory_is_undone_on_a_file_system_in_memory(folder):
    write(folder, {"a": "1"})
    with tempfile.TemporaryDirectory(dir="/dev/shm") as place:
        copy = WorkingCopy([folder], Path(place))
        with (copy.restore() / "a").open("r+b") as file, mmap.mmap(file.fileno(), 1) as mapped:
            mapped[0] += 1
        assert (copy.restore() / "a").read_text() == "1"


def test_large_data_does_not_count_against_a_student(folder, tmp_path):
    write(folder, {"large": bytes(130 * MB)})
    cell = (
        "import time; seen = open('copy', 'wb').write(open('large', 'rb').read()); time.sleep(.2)"
    )
    with sandbox_for(gathered(folder, files=["large"]), tmp_path) as sandbox:
        assert seen(sandbox, cell) == 130 * MB


@pytest.mark.parametrize("code", ["", "table.plot()"])
def test_figures_are_real_and_end_as_in_jupyter(folder, tmp_path, code):
    cells = [
        "import pandas as pd, matplotlib.pyplot as plt\nfrom IPython.display import display",
        "axes = pd.Series([1, 5]).plot(); counts = plt.hist([1, 1, 2], 2)[0]",
        "seen = [len(plt.gca().lines), axes.lines[0].get_ydata()[1], counts[0]]",
        "plt.plot([1]); plt.savefig('a.png'); plt.show(); seen.append(len(plt.gca().lines))",
    ]
    with sandbox_for(gathered(folder, code), tmp_path) as sandbox:
        assert seen(sandbox, *cells) == [0, 5, 2, 0]


def test_a_notebook_gets_stand_ins_and_a_library_never_does(folder, index, tmp_path):
    optional = "try:\n    import plotly\nexcept ImportError:\n    plotly = None"
    wheel(index, "first", "1.0", {"first.py": optional})
    cells = [
        "import otter, pdb, plotly.express as px; px.line().show(); otter.Notebook().check('q')",
        "from tqdm.auto import tqdm; import first, ipywidgets",
        "seen = [first.plotly, sum(tqdm(range(4))), ipywidgets.IntSlider(3).value]",
    ]
    materials = gathered(folder, requirements=["first", "ipywidgets"])
    with sandbox_for(materials, tmp_path) as sandbox:
        assert seen(sandbox, *cells) == [None, 6, 3]


def test_the_judge_has_all_files_afresh_each_time_and_the_libraries(folder, index):
    wheel(index, "only_for_tests", "1.0")
    write(folder, {"a.csv": "1", "course_key.py": "CALLS = []"})
    materials = gathered(
        folder, files=["a.csv"], autograder_files=["course_key.py"], requirements=["only_for_tests"]
    )
    here, path = Path.cwd(), [*sys.path]
    with Workplace(materials.needs(), materials.in_zip) as workplace:
        for _ in range(2):
            with workplace.judging():
                key = importlib.import_module("course_key")
                assert (key.CALLS, Path("a.csv").read_text()) == ([], "1")
                assert importlib.import_module("only_for_tests").VERSION == "1.0"
                key.CALLS.append(Path("a.csv").write_text("2"))
    assert (Path.cwd(), sys.path) == (here, path)


def test_the_walls_are_the_same_for_a_whole_class(folder, index, tmp_path):
    wheel(index, "first", "1.0")
    tried = ["open('own', 'w')", "open('/proc/self/maps')", f"open({__file__!r})"]
    with sandbox_for(gathered(folder, "", requirements=["first"]), tmp_path) as sandbox:
        for _ in range(2 * _FORKS_PER_RULESET):
            assert seen(sandbox, WORKS, f"seen = [*map(works, {tried})]") == [True, True, False]
