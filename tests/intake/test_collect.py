import os
import pickle
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from attention_grader.errors import UserError
from attention_grader.intake.collect import collect, single
from attention_grader.intake.models import Cell, Person, RefusalError
from attention_grader.intake.read import read
from tests.intake.uploads import ANSWERS, HANDOUT, blank, filled, ipynb, write, zipped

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


@pytest.mark.parametrize("content", [zipped({}), zipped({"ana.ipynb": NOTEBOOK})[:-30]])
@pytest.mark.parametrize("name", ["submissions (1).zip", "gradebook_CS1_Week3_2026-10-17.zip"])
def test_a_download_that_is_empty_or_cut_short_is_no_student(tmp_path, name, content):
    write(tmp_path, dict.fromkeys([name, "bo.zip", "cy_late.zip"], content))
    with pytest.raises(UserError, match="Download it again"):
        ids(tmp_path / name)
    assert ids(tmp_path / "bo.zip") == ["bo"]
    assert ids(tmp_path / "bo.zip", tmp_path / "cy_late.zip") == ["bo", "cy_late"]


def test_the_results_folder_and_a_path_named_twice_are_not_students(tmp_path):
    write(tmp_path, {"ana.ipynb": NOTEBOOK, "bo.ipynb": NOTEBOOK, "out/ana/feedback.html": b""})
    twice = (tmp_path / "ana.ipynb", tmp_path / "out" / ".." / "bo.ipynb")
    assert ids(tmp_path, *twice, skip=[tmp_path / "out"]) == ["ana", "bo"]


@pytest.mark.parametrize("sign", ["rubric.json", "marks.sqlite"])
def test_the_results_of_an_earlier_run_are_not_students(tmp_path, sign):
    write(tmp_path, {"ana.ipynb": NOTEBOOK, f"v1/{sign}": b"", "v1/ana/feedback.html": b""})
    assert ids(tmp_path) == ["ana"]
    assert collect([tmp_path]).warnings[0].endswith("(the results of an earlier run): v1/")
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


@pytest.mark.parametrize(
    "student", ["20260101_张三_计科1班", "张三计科1班", "late_ana", "ana_section2"]
)
@pytest.mark.parametrize("inner", ["作业3.ipynb", "注意力.ipynb", "hw/attention.ipynb"])
def test_a_student_who_names_their_class_is_no_class(tmp_path, student, inner):
    write(tmp_path, {f"{student}.zip": zipped({inner: NOTEBOOK})})
    assert ids(tmp_path / f"{student}.zip") == ids(tmp_path) == [student]
    assert set(ids(write(tmp_path, {"bo.ipynb": NOTEBOOK}))) == {student, "bo"}


@pytest.mark.parametrize(
    "name", ["作业3", "第三章作业 (1)", "HW_3-final", "multi-head-en", "multi-head-1"]
)
def test_a_notebook_named_after_the_assignment_goes_by_its_folder(pack, name):
    assert ids(pack({f"{name}.ipynb": ipynb(filled(name="multi-head"))}, "ana")) == ["ana"]


@pytest.mark.parametrize(
    "names",
    [
        ["hw3_01", "hw3_02"],
        ["1", "2"],
        ["draft_ana", "draft_bo"],
        ["harold", "holden"],
        ["作业3张三", "作业3李四"],
        ["chapter3_20260101", "chapter3_20260102"],
        [f"chapter3 ({n})" for n in range(5)],
    ],
)
def test_students_are_told_apart_by_what_is_not_common_in_their_names(pack, names):
    assert ids(pack({f"{name}.ipynb": NOTEBOOK for name in names})) == names


@pytest.mark.parametrize(
    ("folder", "names"),
    [
        ("计科1班", ["ana", "bo"]),
        ("section tuesday", ["ana", "bo"]),
        ("tuesday", ["ana", "bo", "cy"]),
    ],
)
@pytest.mark.parametrize("ending", [".ipynb", "/chapter3.ipynb"])
def test_a_class_within_a_class_is_opened(pack, folder, names, ending):
    inner = {name + ending: NOTEBOOK for name in names}
    files = {f"{folder}/{name}": content for name, content in inner.items()}
    assert ids(pack(files | {"zoe.ipynb": NOTEBOOK}, "one")) == [*names, "zoe"]
    path = pack({f"{folder}.zip": zipped(inner), "zoe.ipynb": NOTEBOOK}, "two")
    found = collect([path]).submissions
    assert [s.people[0].id for s in found] == [*names, "zoe"]
    assert [read(s, HANDOUT).written for s in found] == [ANSWERS] * len(found)


def test_a_worker_is_sent_only_its_own_part_of_a_zip_in_a_zip(tmp_path):
    inner = zipped({f"s{n}.ipynb": NOTEBOOK for n in range(50)})
    write(tmp_path, {"outer.zip": zipped({"inner.zip": inner})})
    sizes = [len(pickle.dumps(s)) for s in collect([tmp_path / "outer.zip"]).submissions]
    assert len(sizes) == 50
    assert max(sizes) < len(inner) / 10


def test_notebooks_that_could_be_two_students_are_never_joined_without_a_word(tmp_path):
    write(tmp_path, dict.fromkeys(["tuesday/ana.ipynb", "tuesday/bo.ipynb", "cy.ipynb"], NOTEBOOK))
    found = collect([tmp_path])
    assert [s.people[0].id for s in found.submissions] == ["cy", "tuesday"]
    [warning] = found.warnings
    assert "tuesday is taken for one student's" in warning
    assert "ana.ipynb, bo.ipynb" in warning


def test_a_students_lecture_notes_and_figures_do_not_make_a_class(tmp_path):
    lecture = ipynb([Cell("code", "x = 1")])
    files = {"attention.ipynb": NOTEBOOK, "figures.zip": zipped({"a.png": b""})}
    files |= {"cnn/a.ipynb": lecture, "rnn.ipynb": lecture}
    write(tmp_path, {"ana.zip": zipped(files), "bo.ipynb": NOTEBOOK})
    assert (ids(tmp_path / "ana.zip"), ids(tmp_path)) == (["ana"], ["ana", "bo"])


def test_each_path_says_what_it_was_taken_for(tmp_path):
    names = ["week/ana.ipynb", "week/bo.ipynb", "cy/chapter3.ipynb", "di.ipynb", "ed.ipynb"]
    write(tmp_path, dict.fromkeys(names, NOTEBOOK))
    assert collect(list(tmp_path.iterdir())).layouts == [
        "cy: one student's files.",
        "week: a class of plain files, 2 submissions.",
        "2 loose files, each under its own name.",
    ]


def test_ids_that_differ_in_letter_case_come_oldest_first(tmp_path):
    names = ["one/ana.ipynb", "two/ANA.ipynb", "three/Ana.ipynb"]
    write(tmp_path, dict.fromkeys(names, NOTEBOOK))
    for age, name in enumerate(names):
        os.utime(tmp_path / name, (1000 + age,) * 2)
    assert ids(*(tmp_path / name for name in sorted(names))) == ["ana", "ANA", "Ana"]

    days = {"Ana.ipynb": 2, "ana.ipynb": 1, "aNA.ipynb": 3}
    members = {zipfile.ZipInfo(name, (2027, 3, d, 0, 0, 0)): NOTEBOOK for name, d in days.items()}
    write(tmp_path, {"class.zip": zipped(members)})
    assert ids(tmp_path / "class.zip") == ["ana", "Ana", "aNA"]


def test_a_notebook_whose_name_starts_with_a_dot_is_not_lost(pack):
    files = dict.fromkeys([".ana.ipynb", "._bo.ipynb", "bo.ipynb"], NOTEBOOK)
    assert ids(pack(files)) == [".ana", "bo"]


def test_single_takes_a_whole_class_for_one_student(pack):
    submission = single(pack({"ana.ipynb": NOTEBOOK, "bo.ipynb": NOTEBOOK}))
    assert submission.people == (Person("week3"),)


FOLDERS = st.sampled_from(
    [
        *("ana", "late", "hw", "计科1班", "submission_7", ".ipynb_checkpoints", ".old"),
        *("Bo_31_assignsubmission_file", "41-5 - Cy - Mar 1, 2027 1000 AM"),
    ]
)
FILES = st.sampled_from(
    [
        *("ana{}.ipynb", "chapter3 ({}).ipynb", "practice{}.ipynb", "ana{}.pdf", "{}.py", "{}.txt"),
        *("di_4101_90000{}_a.ipynb", "di_4101_90000{0}_a-{0}.py", "ed{}.rar", "{}.png"),
        "T_fay_attempt_2027-03-01-10-00-00_{}.ipynb",
    ]
)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.tuples(st.lists(FOLDERS, max_size=3), FILES), min_size=1, max_size=9))
def test_every_file_is_in_a_submission_or_named(tmp_path_factory, tree):
    names = ["/".join([*folders, file.format(n)]) for n, (folders, file) in enumerate(tree)]
    root = write(tmp_path_factory.mktemp("tree"), dict.fromkeys(names, NOTEBOOK))
    elsewhere = write(tmp_path_factory.mktemp("other"), {"zoe.ipynb": NOTEBOOK})
    found = collect([root, elsewhere])
    taken = {file.source for submission in found.submissions for file in submission.files}
    left_out = " ".join(w for w in found.warnings if "left out" in w.lower())
    for name in names:
        if ".old/" in name:
            assert ".old" in " ".join(found.layouts) + left_out
        else:
            assert root / name in taken or name.rpartition("/")[2] in left_out


def test_no_list_of_files_that_are_left_out_is_cut_short(tmp_path):
    scripts = [f"{'long' * 40}{n}.py" for n in range(30)]
    write(tmp_path, dict.fromkeys(["ana.ipynb", "bo.ipynb", *scripts], NOTEBOOK))
    [warning] = collect([tmp_path]).warnings
    assert warning.partition("): ")[2].split(", ") == sorted(scripts)
