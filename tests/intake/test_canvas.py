from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from attention_grader.intake.collect import collect
from attention_grader.intake.downloads.find import find_downloads
from attention_grader.intake.models import HandedIn
from attention_grader.intake.read import read
from attention_grader.intake.storage import File
from tests.intake.uploads import HANDOUT, attempts, filled, ipynb, write

A, B = (ipynb(filled(letter=letter)) for letter in "AB")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def ids_in_downloads(names, source=None):
    downloads, _ = find_downloads([File(name, 0, b"") for name in names], "/class", source)
    return [s.people[0].id for download in downloads for s in download.submissions]


@pytest.mark.parametrize(
    "stems",
    [
        ["hw_3_20260101", "hw_3_20260102", "hw_3_20260103"],
        ["li_20260105_1015"],
        ["wang_20260101_20261016_hw"],
        ["wang_LATE_20260101_20261016_hw"],
        ["li_3_7700101_hw"],
        ["hw_301_7700101_li"],
        ["cs_101_7700101_li", "cs_101_7700102_wang"],
        ["li_2101_7700101_hw", "wang_2101_7700102_hw"],
        ["li_101_7700_hw", "wang_102_7700_hw"],
        ["mara_2027_03_01_hw", "ola_0123_456_hw"],
    ],
)
def test_ordinary_names_are_plain_files(tmp_path, stems):
    found = collect([write(tmp_path, {f"{stem}.ipynb": A for stem in stems})])
    assert list(attempts(found)) == stems


def test_from_settles_a_doubt(tmp_path):
    write(tmp_path, {"wang_4101_20261016_hw.ipynb": A})
    [doubt] = collect([tmp_path]).warnings
    assert "--from canvas or --from files" in doubt
    assert attempts(collect([tmp_path], source="canvas")) == {"canvas-4101": "A"}
    assert collect([tmp_path], source="files").warnings == []


MOMENTS = st.datetimes(datetime(2024, 1, 1), datetime(2035, 1, 1))
STAMPS = st.sampled_from(
    [
        *("%Y%m%d", "%y%m%d", "%m%d", "%d%m%Y", "%m%d%Y", "%m%d%y", "%Y", "%H%M", "%H%M%S"),
        *("%Y%m%d_%H%M", "%Y%m%d_%H%M%S", "%Y%m%d%H%M", "%Y_%m_%d", "%m%d_%H%M", "%y%m%d_%H%M%S"),
        *("%Y-%m-%d-%H-%M-%S", "%y%m%d%H%M"),
    ]
)
FORMS = st.sampled_from(
    [
        "{name}_{student}_{stamp}_hw",
        "{name}_{student}_{stamp}",
        "{name}_3_{stamp}_final",
        "{name}_{stamp}_{stamp}_hw",
        "hw_3_{student}_{name}",
        "{student}_{name}_{stamp}_3",
        "hw3_{name}_final_{stamp}_a",
        "{student}-3 - {name} - 2026 fall - hw",
    ]
)
STUDENTS = st.tuples(
    st.sampled_from(["li", "wang", "张三", "Ana"]), st.integers(1, 10**10), MOMENTS
)


@seeded
@given(FORMS, STAMPS, st.lists(STUDENTS, min_size=1, max_size=5))
def test_student_numbers_dates_and_times_never_make_an_lms_layout(form, stamp, students):
    names = [
        form.format(name=name, student=student, stamp=moment.strftime(stamp)) + ".ipynb"
        for name, student, moment in students
    ]
    assert ids_in_downloads(names) == []


OWNERS = st.sampled_from(
    ["mockmara", "demonoé", "王示例", "शर्मारवि", "ใจดีสมชาย", "team_1", "group12", "the_a_team", "7"]
)
ORIGINALS = st.sampled_from(["a", "chapter3-1", "My Work (2)", "20260101_张三", "3_a", "a_1_2_b"])


@seeded
@given(
    st.lists(st.tuples(OWNERS, st.booleans(), ORIGINALS), min_size=1, max_size=6),
    st.integers(1000, 1999) | st.integers(3000, 400_000),
    st.integers(1_000_000, 9_000_000) | st.integers(40_000_000, 199_000_000),
)
def test_a_real_download_of_any_size_is_recognised(uploads, user, number):
    names = [
        f"{owner}{'_LATE' * late}_{user + n}_{number + 7 * n}_{original}.ipynb"
        for n, (owner, late, original) in enumerate(uploads)
    ]
    assert ids_in_downloads(names) == [f"canvas-{user + n}" for n in range(len(uploads))]


@pytest.mark.parametrize(
    ("names", "users"),
    [
        (["team_1_4101_900001_x.ipynb"], [4101]),
        (["शर्मारवि_4103_900002_x.ipynb"], [4103]),
        (["team_101_4101_900001_x.ipynb", "team_102_4102_900002_x.ipynb"], [4101, 4102]),
        (["team_1_4101_text.html", "li_4102_900002_7700101_x.ipynb"], [4101, 4102]),
        (["li_4101_900001_chapter3.ipynb", "li_4101_900002_practice.ipynb"], [4101]),
        (["li_4101_900001_x.ipynb", "wang_10000000004102_900002_x.ipynb"], [4101, 10000000004102]),
        (["li_4101_101530_x.ipynb", "wang_4102_101570_x.ipynb"], [4101, 4102]),
        (["anon_Qx7Tb_8001_a.ipynb", "LATE_anon_k2P9z_8002_a.ipynb"], ["anon_Qx7Tb", "anon_k2P9z"]),
    ],
)
def test_groups_anonymous_grading_and_awkward_numbers(names, users):
    assert ids_in_downloads(names) == [f"canvas-{user}" for user in users]


@pytest.mark.parametrize("start", ["90000", "5550000"])
def test_an_ordinary_name_in_a_download_keeps_its_own_id(tmp_path, start):
    names = [f"li_4101_{start}1_x", f"wu_4102_{start}2_x", "wang_20260101_20261016_hw"]
    found = collect([write(tmp_path, {f"{name}.ipynb": A for name in names})])
    assert list(attempts(found)) == ["canvas-4101", "canvas-4102", names[2]]


def test_class_and_student_numbers_before_a_name_are_not_canvas(tmp_path):
    names = ["1班_1101_3220101_张三", "1班_1101_3220102_李四", "2班_1102_3220103_王五"]
    found = collect([write(tmp_path, {f"{name}.ipynb": A for name in names})])
    assert list(attempts(found)) == names and "--from canvas" in found.warnings[0]


def test_an_upload_with_two_notebooks_is_named_until_from_settles_it(tmp_path):
    names = ["cs_101_7700101_li", "cs_101_7700102_wang"]
    names += [f"student_{user}_7700{user}_hw" for user in range(202, 208)]
    write(tmp_path, {f"{name}.ipynb": A for name in names})
    [warning] = collect([tmp_path]).warnings
    assert "li.ipynb, wang.ipynb" in warning
    assert collect([tmp_path], source="canvas").warnings == []


def test_each_attempt_has_its_highest_file_number_and_its_late_flag(tmp_path):
    files = {
        "li_4101_900001_a.ipynb": A,
        "li_4101_900002_tools.py": b"X = 1",
        "li_4101_900007_a-1.ipynb": A,
        "li_LATE_4101_900011_a-2.ipynb": B,
        "li_LATE_4101_900012_tools-1.py": b"X = 2",
    }
    found = collect([write(tmp_path, files)]).submissions
    assert dict(found[2].handed_in.files) == {"a-2.ipynb": 900011, "tools-1.py": 900012}
    assert [(replace(s.handed_in, files=()), read(s, HANDOUT).helpers) for s in found] == [
        (HandedIn("canvas", order=(900001,)), {"tools.py": b"X = 1"}),
        (HandedIn("canvas", order=(900007,)), {"tools.py": b"X = 1"}),
        (HandedIn("canvas", order=(900012,), late=True), {"tools.py": b"X = 2"}),
    ]
    assert len({submission.origin for submission in found}) == 3
