import pickle
import zipfile

import pytest

from attention_grader.errors import UserError
from attention_grader.intake.collect import collect
from attention_grader.intake.models import Cell, Person, RefusalError
from attention_grader.intake.read import read
from tests.intake.uploads import HANDOUT, blank, filled, ipynb, write, zipped

NOTEBOOK = ipynb()
EXPORT = "chapter3-en_2026_10_15T09_00_00_000001"


def ids(*paths, **options):
    return [person.id for s in collect(paths, **options).submissions for person in s.people]


@pytest.fixture(params=["folder", "zip"])
def pack(request, tmp_path):
    def as_given(files, name="week3"):
        if request.param == "folder":
            return write(tmp_path / name, files)
        return write(tmp_path, {f"{name}.zip": zipped(files)}) / f"{name}.zip"

    return as_given


@pytest.mark.parametrize(
    ("name", "expected"),
    [("a.ipynb", "a"), ("a.IPYNB.txt", "a"), ("李 小样.v2.ipynb", "李 小样.v2"), ("a.pdf", "a")],
)
def test_a_loose_files_id_is_its_stem(tmp_path, name, expected):
    assert ids(write(tmp_path, {name: NOTEBOOK}) / name) == [expected]


@pytest.mark.parametrize("outer", ["", "outer/", "outer/inner/"])
def test_a_class_may_mix_notebooks_folders_and_zips(pack, outer):
    files = {
        "ana.ipynb": ipynb(filled(letter="A")),
        "ana.pdf": b"%PDF",
        "bo/chapter3.ipynb": ipynb(filled(letter="B")),
        "bo/tools.py": b"",
        "cy.zip": zipped({"hw/chapter3.ipynb": ipynb(filled(letter="C"))}),
        "di.pdf": b"%PDF",
        "stray.py": b"",
        ".ipynb_checkpoints/ana-checkpoint.ipynb": NOTEBOOK,
        "__MACOSX/._ana.ipynb": b"",
    }
    found = collect([pack({outer + name: content for name, content in files.items()})])
    ana, bo, cy, di = pickle.loads(pickle.dumps(found.submissions))
    assert [s.people for s in found.submissions] == [
        (Person(n),) for n in ("ana", "bo", "cy", "di")
    ]
    for submission, letter, helpers in ((ana, "A", []), (bo, "B", ["tools.py"]), (cy, "C", [])):
        notebook = read(submission, HANDOUT)
        assert (list(notebook.cells), list(notebook.helpers)) == (filled(letter=letter), helpers)
    with pytest.raises(RefusalError, match=r"only di\.pdf"):
        read(di, HANDOUT)
    checkpoint, script = found.warnings
    assert checkpoint.endswith(".ipynb_checkpoints/ana-checkpoint.ipynb")
    assert script.endswith("stray.py")
    [layout] = found.layouts
    assert "a class of plain files, 4 submissions." in layout
    assert layout.endswith("left by a tool: __MACOSX.")


@pytest.mark.parametrize(
    "others",
    [
        {},
        {"tools.py": b"", "data/x.csv": b""},
        {"practice-en.ipynb": ipynb(blank()), "Untitled1.ipynb": NOTEBOOK, "report.pdf": b""},
        {f"{EXPORT}.zip": zipped({"chapter3-en.ipynb": NOTEBOOK})},
    ],
    ids=["alone", "helpers", "side work", "export"],
)
@pytest.mark.parametrize("outer", ["", "hw/"])
def test_one_students_folder_or_zip_is_one_submission(pack, others, outer):
    files = {"chapter3-en (1).ipynb": NOTEBOOK} | others
    assert ids(pack({outer + name: data for name, data in files.items()}, "ana")) == ["ana"]


@pytest.mark.parametrize(
    "other",
    [{"chapter3-en.ipynb": ipynb(blank())}, {"lecture.ipynb": ipynb([Cell("code", "x = 1")])}],
    ids=["handout", "unrelated"],
)
def test_a_students_other_notebooks_do_not_make_a_class(tmp_path, other):
    files = {"my answers.ipynb": NOTEBOOK} | other
    assert ids(write(tmp_path, {"ana.zip": zipped(files)}) / "ana.zip") == ["ana"]
    assert ids(write(tmp_path / "week3" / "bo", files).parent) == ["bo"]


@pytest.mark.parametrize(
    "other",
    ["attention (1).ipynb", "attention-Copy1.ipynb", "attention_v2_final.ipynb", "hw3b.pdf"],
)
def test_drafts_or_a_printout_in_a_zip_are_one_students(tmp_path, other):
    files = dict.fromkeys(["attention.ipynb", other], NOTEBOOK)
    assert ids(write(tmp_path, {"ana.zip": zipped(files)}) / "ana.zip") == ["ana"]


@pytest.mark.parametrize("names", [["ben", "chen"], ["student-1", "student-2"]])
def test_two_names_in_a_zip_are_two_students(pack, names):
    assert ids(pack({f"{name}.ipynb": NOTEBOOK for name in names})) == names


def test_every_notebook_in_a_folder_gets_a_result_even_under_the_handouts_name(tmp_path):
    write(tmp_path, {"chapter3-en.ipynb": NOTEBOOK, "chapter3-zh.ipynb": NOTEBOOK})
    assert ids(tmp_path) == ["chapter3-en", "chapter3-zh"]


@pytest.mark.parametrize("first", ["ana.ipynb", "ana/chapter3.ipynb", "ana.zip"])
def test_the_first_of_a_class_keeps_their_id_when_others_arrive(tmp_path, first):
    content = zipped({"chapter3.ipynb": NOTEBOOK}) if first.endswith("zip") else NOTEBOOK
    assert ids(write(tmp_path, {first: content})) == ["ana"]
    assert ids(write(tmp_path, {"bo.ipynb": NOTEBOOK})) == ["ana", "bo"]


def test_sections_are_opened(tmp_path):
    names = ["Section A/ana.ipynb", "Section A/bo.ipynb", "late/cy.ipynb"]
    write(tmp_path, dict.fromkeys(names, NOTEBOOK))
    write(tmp_path, {"section2.zip": zipped({"di.ipynb": NOTEBOOK, "ed.ipynb": NOTEBOOK})})
    assert ids(tmp_path) == ["ana", "bo", "cy", "di", "ed"]


def test_an_empty_folder_a_link_and_a_broken_zip_in_a_class_each_get_a_result(tmp_path):
    write(tmp_path, {"ana.ipynb": NOTEBOOK, "bo.zip": b"PK"})
    (tmp_path / "cy").mkdir()
    (tmp_path / "di.ipynb").symlink_to(tmp_path / "ana.ipynb")
    assert ids(tmp_path) == ["ana", "bo", "cy", "di"]


def test_the_results_folder_and_a_path_named_twice_are_not_students(tmp_path):
    write(tmp_path, {"ana.ipynb": NOTEBOOK, "bo.ipynb": NOTEBOOK, "out/ana/feedback.html": b""})
    twice = (tmp_path / "ana.ipynb", tmp_path / "out" / ".." / "bo.ipynb")
    assert ids(tmp_path, *twice, skip=[tmp_path / "out"]) == ["ana", "bo"]


def test_the_results_of_an_earlier_run_are_not_students(tmp_path):
    write(tmp_path, {"ana.ipynb": NOTEBOOK, "v1/rubric.json": b"", "v1/ana/feedback.html": b""})
    assert ids(tmp_path) == ["ana"]
    with pytest.raises(UserError, match="holds results"):
        collect([tmp_path / "v1"])


def test_a_class_zips_directory_is_read_once(tmp_path, monkeypatch):
    write(tmp_path, {"all.zip": zipped({f"s{n}.ipynb": NOTEBOOK for n in range(300)})})
    submissions = collect([tmp_path / "all.zip"]).submissions
    monkeypatch.delattr(zipfile, "ZipFile")
    assert [read(s, HANDOUT).filename for s in submissions] == [
        f"{s.people[0].id}.ipynb" for s in submissions
    ]
    assert len(submissions) == 300
    assert max(len(pickle.dumps(s)) for s in submissions) < 1500


def test_a_wrong_path_is_an_error_that_names_it(tmp_path):
    write(
        tmp_path, {"notes/a.txt": b"", "ag.zip": zipped({"run_autograder": b"", "setup.sh": b""})}
    )
    for name, words in (("nowhere", "no file"), ("notes", "no submission"), ("ag.zip", "--autogr")):
        with pytest.raises(UserError, match=words) as error:
            collect([tmp_path / name])
        assert name in str(error.value)
    with pytest.raises(UserError, match="--out"):
        collect([tmp_path], skip=[tmp_path])
