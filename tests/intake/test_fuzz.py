"""Whatever is handed in, the reader gives a notebook that can be stored, or a refusal."""

import json
import random
import zipfile
from collections import Counter
from pathlib import PurePosixPath

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from attention_grader.intake.collect import collect
from attention_grader.intake.models import Person, RefusalError
from attention_grader.intake.read import read
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Submission
from tests.intake.uploads import HANDOUT, document, filled, ipynb, zipped

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


def outcome(submission):
    try:
        notebook = read(submission, HANDOUT)
    except RefusalError as error:
        msgspec.json.encode(error.message)
        return error.status
    msgspec.json.encode(notebook)
    for name in notebook.helpers:
        assert not PurePosixPath(name).is_absolute()
        assert ".." not in name.split("/")
    return "read"


def in_memory(name, content):
    return Submission((Person("a"),), name, (File(name, len(content), content),))


def mutated(content, rng):
    data = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        # A zip's structure is at its end.
        at = rng.randrange(rng.choice((0, max(0, len(data) - 200))), len(data))
        size = rng.choice((1, 1, 2, 4, 40))
        data[at : at + size] = rng.choice((rng.randbytes(size), b"\xff" * size, b"\0" * size, b""))
    return bytes(data)


def test_damaged_notebooks_and_zips(tmp_path):
    rng = random.Random(3)
    files = {"作业/a.ipynb": ipynb(), "作业/tools.py": b"X = 1"}
    originals = [
        ("a.ipynb", ipynb()),
        ("a.zip", zipped(files)),
        ("a.zip", zipped({"inner.zip": zipped(files)}, zipfile.ZIP_STORED)),
        ("a.zip", zipped({"lee_41_555_a.ipynb": ipynb(), "kim_42_556_a.zip": zipped(files)})),
    ]
    outcomes = Counter()
    for name, content in originals * 400:
        (tmp_path / name).write_bytes(mutated(content, rng))
        outcomes.update(map(outcome, collect([tmp_path / name]).submissions))
    assert outcomes["read"] > 100
    assert outcomes["unreadable"] > 100


TEXT = st.text(st.characters(), max_size=12)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)
FIELDS = st.sampled_from(["cell_type", "source", "input", "id", "metadata", "outputs", "level"])


@seeded
@given(st.integers(0, len(filled()) - 1), st.dictionaries(FIELDS, JSON | st.just("heading")))
def test_any_json_in_a_cell(at, fields):
    notebook = document(filled())
    notebook["cells"][at].update(fields)
    assert outcome(in_memory("a.ipynb", json.dumps(notebook).encode())) in ("read", "unreadable")


@seeded
@given(st.sets(st.text("ab./\\:中 ", min_size=1, max_size=10), max_size=5))
def test_any_names_beside_the_notebook(names):
    content = zipped({"a.ipynb": ipynb()} | {f"{name}.py": b"" for name in names})
    assert outcome(in_memory("a.zip", content)) == "read"
