"""What a master brings along, as its settings name it."""

import codecs

import pytest

from attention_grader.compiling.materials import gathering as module
from attention_grader.compiling.materials.imports import imports_in
from attention_grader.errors import UserError
from tests.materials.making import gathered, wheel, write

ALWAYS = {"matplotlib", "numpy", "pandas", "scipy"}


def required(folder, code="", **config):
    return set(gathered(folder, code, **config).requirements) - ALWAYS


def test_each_kind_of_file_goes_only_where_it_belongs(folder):
    names = ["a.csv", "data/成绩.csv", "data/key.csv", "mine.txt", "unlisted.txt"]
    clutter = ["data/.ipynb_checkpoints/hw.ipynb", "data/__pycache__/key.pyc", "data/.DS_Store"]
    write(folder, dict.fromkeys(names + clutter, "1"))
    materials = gathered(
        folder,
        files=["./a.csv", "data/"],
        autograder_files=["data\\key.csv"],
        student_files=["mine.txt"],
    )
    assert set(materials.in_dist) == {
        *("student/a.csv", "student/data/成绩.csv"),
        *("solution/a.csv", "solution/data/成绩.csv", "solution/mine.txt"),
    }
    assert set(materials.in_zip) == {
        *("materials/files/a.csv", "materials/files/data/成绩.csv"),
        *("materials/autograder_files/data/key.csv", "materials/student_files/mine.txt"),
    }


def test_handing_out_what_students_are_to_hand_in_is_warned_of(folder):
    write(folder, {"data/raw.csv": "1", "data/clean.csv": "2"})
    [remark] = gathered(folder, files=["data"], student_files=["data/clean.csv"]).remarks
    assert "gives students your data/clean.csv" in remark
    assert not gathered(folder, files=["data/raw.csv"], student_files=["data/clean.csv"]).remarks


def test_a_link_does_not_hand_out_a_private_file(folder):
    write(folder, {"key.csv": "1"})
    (folder / "data.csv").symlink_to("key.csv")
    assert not gathered(folder, files=["data.csv"], autograder_files=["key.csv"]).in_dist


def test_a_copy_of_the_materials_gives_the_same_needs(folder, tmp_path):
    write(folder, {"d/a.csv": "1", "pins/main.txt": "-r more.txt", "pins/more.txt": "rich"})
    (folder / "empty").mkdir()
    (folder / "d/loop").symlink_to(folder / "d")
    config = {"files": ["d", "empty"], "requirements": "pins/main.txt"}
    original = gathered(folder, **config)
    original.copy_into(tmp_path / "copy")
    assert "rich" in original.requirements
    assert gathered(tmp_path / "copy", **config).needs() == original.needs()


def test_the_needs_change_with_a_files_content_name_or_audience(folder):
    write(folder, {"a": "1", "b": "1"})
    seen = [gathered(folder, **c).needs() for c in ({"files": "a"}, {"files": "b"}, {})]
    seen.append(gathered(folder, autograder_files=["a"]).needs())
    write(folder, {"a": "2"})
    seen.append(gathered(folder, files=["a"]).needs())
    assert len({needs.files for needs in seen}) == 5


def test_all_problems_are_listed_in_one_run(folder, tmp_path):
    write(tmp_path, {"outside.csv": "1"})
    write(folder, {"d/hw.ipynb": '"# BEGIN SOLUTION"', "environment.yml": "dependencies: [a"})
    (folder / "d/link").symlink_to(tmp_path / "outside.csv")
    with pytest.raises(UserError) as refusal:
        gathered(
            folder,
            files=["gone.csv", "../outside.csv", str(tmp_path / "outside.csv"), "d", {"a": 1}],
            autograder_files=["lost.csv"],
            requirements=["-e .", "two words", "-r none.txt", "-i https://me:secret@index.test"],
        )
    lines = str(refusal.value).splitlines()
    causes = "gone.csv ../outside d/link hw.ipynb lost.csv `-e words none.txt `-i` environment.yml"
    assert all(any(cause in line for line in lines) for cause in causes.split())
    assert len(lines) == 12 and "secret" not in str(refusal.value)


def test_too_many_files_are_refused(folder, monkeypatch):
    monkeypatch.setattr(module, "COURSE_FILE_COUNT", 2)
    write(folder, {"d/1": "", "d/2": ""})
    assert len(gathered(folder, files=["d"]).files) == 2
    write(folder, {"d/3": ""})
    with pytest.raises(UserError, match="lists 3 files"):
        gathered(folder, files=["d"])


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_a_requirements_file_beside_the_master_counts_however_it_was_saved(folder, save):
    text = (
        "Scikit_Learn>=1.3  # 模型\n\n--prefer-binary\ntqdm==4.66 \\\n  --hash=sha256:00\n"
        "otter-grader==5.5\njupyterlab\ngit+https://git.test/a.git#egg=tools\n"
    )
    write(folder, {"requirements.txt": save(text)})
    assert required(folder) == {
        *("scikit-learn>=1.3", "tqdm==4.66"),
        "tools @ git+https://git.test/a.git",
    }


def test_requirements_come_as_a_list_or_under_generate(folder):
    write(folder, {"requirements.txt": "unused", "other.txt": "sympy"})
    assert required(folder, requirements=["pandas<9", "sympy"]) == {"pandas<9", "sympy"}
    assert required(folder, generate={"requirements": "other.txt"}) == {"sympy"}
    assert required(folder, generate=True) == {"unused"}


def test_a_conda_environment_is_read_for_pip(folder):
    packages = "python=3.11 pip r-base conda-forge::seaborn=0.13 pytorch sympy==1.12 networkx>=3"
    exported = "libgcc=14.1=h77fa898_1 statsmodels=0.14.2=py311_0"
    listed = "".join(f"- {name}\n" for name in f"{packages} {exported}".split())
    write(folder, {"environment.yml": f"dependencies:\n{listed}- pip:\n  - datascience\n"})
    assert required(folder, "import statsmodels.api") == {
        *("seaborn==0.13.*", "torch", "sympy==1.12", "networkx>=3"),
        *("statsmodels==0.14.2.*", "datascience"),
    }


def test_a_pin_on_the_graders_own_numpy_is_set_aside_and_said_so(folder):
    materials = gathered(folder, requirements=["numpy==1.21"])
    assert set(materials.requirements) == ALWAYS
    assert len(materials.remarks) == 1 and "numpy==1.21" in materials.remarks[0]


def test_imports_require_usual_or_installed_libraries_and_nothing_is_guessed(folder):
    write(folder, {"tqdm.py": "import seaborn"})
    code = (
        "import otter, os, tqdm, rich, unheard_of\nfrom sklearn import svm\nimport attention_grader"
    )
    assert required(folder, code, files=["tqdm.py"]) == {"seaborn", "rich", "scikit-learn"}


def test_a_wheel_beside_the_master_travels_in_the_zip(folder):
    path = wheel(folder, "week_one", "1.0")
    materials = gathered(folder, requirements=[f"./{path.name}"])
    assert "week-one==1.0" in materials.requirements
    assert materials.in_zip == {f"materials/wheels/{path.name}": path} and not materials.in_dist


def test_imports_are_found_among_magics_and_in_doctests():
    cell = "%matplotlib inline\nimport a.b as c, d\nfrom e import (\n  f,  # g\n  h as i)\n"
    test = ">>> import j; from k import *\n>>> important = 1  # do not import this\nfrom . import m"
    assert imports_in([cell, test]) == {"a.b", "d", "e", "e.f", "e.h", "j", "k"}
    assert "matplotlib.pyplot" in imports_in(["table.plot()"])
