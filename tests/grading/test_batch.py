"""A batch survives its submissions, interruptions and a full disk."""

import contextlib
import json
import multiprocessing
import os
import signal
import subprocess
import time

import psutil
import pytest

from attention_grader.intake.collect import single
from attention_grader.workers import run_tasks
from benchmarks.students import made_up_class, read_notebook, save, with_cells
from tests.records import Folder
from tests.submitting import PROGRAM, grade_command, grade_upload, read_results, run, summary

BREAKAGES = [
    "import os; os._exit(0)",
    "import ctypes; ctypes.string_at(0)",
    "np.ones(10**11)",
    "def stable_softmax(x, axis=-1): __import__('os')._exit(1)",
    "np.exp = None; import json; json.dumps = lambda *a, **k: 'null'",
    "import builtins; builtins.len = None",
    "print('x' * 3_000_000); quiz_1 = ...",
    "x = （1）",
]


def hand_in(dist, folder, size, *, breaking=False):
    for number, notebook in enumerate(made_up_class(dist, size)):
        path = save(notebook, folder / f"s{number:03}.ipynb")
        if breaking and number % 50 == 0:
            path.write_bytes(path.read_bytes()[: number * 10])
        elif breaking and number % 10 == 0:
            save(with_cells(notebook, BREAKAGES[number // 10 % len(BREAKAGES)]), path)
    return folder


def test_150_submissions_with_a_tenth_broken_each_equal_grading_alone(dist, engine, tmp_path):
    class_folder = hand_in(dist, tmp_path / "class", 150, breaking=True)
    run(*grade_command(dist, [class_folder], tmp_path / "out"))
    folder = Folder(tmp_path / "out")
    standings = folder.standings()
    assert len(standings) == 150
    for student in reversed(standings):
        alone = grade_upload(engine, single(class_folder / f"{student}.ipynb"))
        assert standings[student].latest.findings == alone, student
        assert summary(read_results(folder.path / student))["status"] != "grader-fault", alone.fault


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise AssertionError("it never happened")


@pytest.mark.parametrize(
    ("stop", "send"),
    [(signal.SIGINT, os.killpg), (signal.SIGKILL, os.kill), (signal.SIGKILL, os.killpg)],
    ids=["Ctrl-C", "kill", "kill the group"],
)
def test_an_interrupted_batch_leaves_nothing_behind_and_a_rerun_finishes(
    dist, tmp_path, stop, send
):
    class_folder, out, temporary = (
        hand_in(dist, tmp_path / "class", 8),
        tmp_path / "out",
        tmp_path / "t",
    )
    temporary.mkdir()
    stuck = save(with_cells(read_notebook(dist), "while True: pass"), class_folder / "s003b.ipynb")
    command = [str(part) for part in grade_command(dist, [class_folder], out, "--jobs", "2")]
    grading = subprocess.Popen(
        command,
        env={**os.environ, "TMPDIR": str(temporary)},
        start_new_session=True,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: len(list(out.glob("*/results.json"))) > 4)
    descendants = psutil.Process(grading.pid).children(recursive=True)
    send(grading.pid, stop)
    assert b"Traceback" not in grading.communicate()[1]

    def has_ended(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    wait_until(lambda: all(map(has_ended, descendants)))
    assert not list(temporary.iterdir())
    assert all(json.loads(file.read_bytes()) for file in out.glob("*/*.json"))

    stuck.unlink()
    run(*command)
    assert len(list(out.glob("*/feedback.html"))) == 8 and not list(out.rglob("*.partial"))


def test_a_full_disk_is_named_and_no_result_is_half_written(dist, tmp_path):
    class_folder, disk = hand_in(dist, tmp_path / "class", 8), tmp_path / "disk"
    disk.mkdir()
    script = 'mount -t tmpfs -o size=200k tmpfs "$0"; "$@"; echo "status $?"; cp -r "$0" "$0-copy"'
    namespace = ["unshare", "--mount"] + ([] if os.geteuid() == 0 else ["--map-root-user"])
    command = grade_command(dist, [class_folder], disk / "out", "--trust-submissions")
    done = run(*namespace, "sh", "-c", script, disk, *command)
    assert "status 1" in done.stdout and "No space left" in done.stderr
    assert "Traceback" not in done.stderr

    out = tmp_path / "disk-copy/out"
    assert all(json.loads(file.read_bytes()) for file in out.glob("*/*.json"))
    assert all(b"</html>" in page.read_bytes() for page in out.glob("*/feedback.html"))
    run(*grade_command(dist, [class_folder], out))
    assert len(list(out.glob("*/results.json"))) == 8


def test_a_resubmission_brings_the_new_result_and_keeps_the_marks(dist, rubric, tmp_path):
    solution, out = read_notebook(dist), tmp_path / "out"
    notebook = save(with_cells(solution, "del quiz_1"), tmp_path / "ada.ipynb")
    run(*grade_command(dist, [notebook], out))
    sheet = tmp_path / "marks.csv"
    sheet.write_text(",".join(["student", *rubric.manual]) + "\nada" + ",1" * len(rubric.manual))
    run(PROGRAM, "mark", out, "--import", sheet)
    (out / "ada/my-notes.txt").write_text("kept")
    assert summary(read_results(out / "ada"))["total"] == 9.4

    run(*grade_command(dist, [save(solution, notebook)], out))
    extra = summary(read_results(out / "ada"))
    assert (extra["total"], extra["verdict"]) == (10, "pass")
    assert (out / "ada/my-notes.txt").read_text() == "kept"


def test_results_are_recorded_while_the_last_notebook_hangs(dist, tmp_path):
    folder, out = hand_in(dist, tmp_path / "class", 4), tmp_path / "out"
    save(with_cells(read_notebook(dist), *["while True: pass"] * 5), folder / "z.ipynb")
    command = [*map(str, grade_command(dist, [folder], out)), "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as batch:
        wait_until(lambda: len([*out.glob("s*/results.json")]) == 4)
        assert not (out / "z").exists()
        batch.send_signal(signal.SIGINT)


def test_a_workers_death_costs_only_its_task():
    def square(number):
        return os._exit(1) if number == 3 else number * number

    results = dict(run_tasks(lambda: contextlib.nullcontext(square), 6, jobs=2))
    assert results == {0: 0, 1: 1, 2: 4, 3: None, 4: 16, 5: 25}


def test_tasks_that_waited_at_a_dead_worker_are_done_by_another():
    def square(number):
        return os._exit(1) if number % 20 == 3 else number * number

    results = sorted(run_tasks(lambda: contextlib.nullcontext(square), 100, jobs=2))
    assert results == [(n, None if n % 20 == 3 else n * n) for n in range(100)]


def test_a_worker_without_more_tasks_is_left_to_clean_up(tmp_path):
    @contextlib.contextmanager
    def setup():
        yield str
        (tmp_path / str(os.getpid())).touch()

    assert sorted(run_tasks(setup, 4, jobs=2)) == [(n, str(n)) for n in range(4)]
    assert len([*tmp_path.iterdir()]) == 2


def test_a_worker_that_misses_the_signal_to_end_is_told_again(tmp_path):
    def do(number):
        if number:
            with contextlib.suppress(SystemExit):
                (tmp_path / "waiting").touch()
                signal.pause()
            signal.pause()

    results = run_tasks(lambda: contextlib.nullcontext(do), 2, jobs=2)
    assert next(results) == (0, None)
    wait_until((tmp_path / "waiting").exists)
    results.close()
    assert not multiprocessing.active_children()
