"""Libraries that the running Python lacks, installed by the real pip from wheels written here."""

import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import pytest

from attention_grader.errors import UserError
from attention_grader.grading.installing import provide
from attention_grader.grading.needs import Needs
from tests.materials.making import gathered, wheel

TOO_NEW = f"Requires-Python: >{sys.version_info.major}.{sys.version_info.minor + 1}"


def test_what_the_running_python_has_is_not_installed(folder, cache):
    said = []
    needs = gathered(folder, "from scipy.stats import zscore").needs(said.append)
    assert needs.versions["pandas"] == version("pandas") and "python-dateutil" in needs.versions
    assert needs.imports == ("scipy.stats",)
    assert not said and not cache.exists()


def test_only_the_rest_is_installed_once_and_without_the_grader(index):
    needed = ["Requires-Dist: numpy", "Requires-Dist: otter-grader", "Requires-Dist: second"]
    wheel(index, "first", "1.0", None, *needed, 'Requires-Dist: absent; extra == "all"')
    wheel(index, "second", "2.0")
    said = []
    with ThreadPoolExecutor() as workers:
        one, other = workers.map(
            lambda _: provide(Needs(requirements=("first",)), [], said.append), range(2)
        )
    assert len(said) == 1 and "Installing first" in said[0]
    assert one.versions == {"first": "1.0", "numpy": version("numpy"), "second": "2.0"}
    assert one.added == other.added
    assert sorted(path.name for path in one.added.glob("*.dist-info")) == [
        "first-1.0.dist-info",
        "second-2.0.dist-info",
    ]


def test_another_version_leaves_the_running_pythons_alone(index):
    before = version("rich")
    wheel(index, "rich", "0.1")
    assert provide(Needs(requirements=("rich==0.1",)), []).versions == {"rich": "0.1"}
    assert version("rich") == before


def test_a_failure_names_the_requirement_and_leaves_nothing_to_trust(index, cache):
    needs = Needs(requirements=("first",))
    with pytest.raises(UserError, match=r"(?s)pip could not install first.*No matching"):
        provide(needs, [])
    assert [path.name for path in cache.glob("libraries/*/*/*")] == [".lock"]
    wheel(index, "first", "1.0")
    assert provide(needs, []).versions == {"first": "1.0"}


def test_a_cache_that_cannot_be_written_is_named(cache):
    cache.touch()
    with pytest.raises(UserError, match="Set ATTENTION_GRADER_CACHE"):
        provide(Needs(requirements=("first",)), [])


def test_grading_gets_the_builds_version_though_a_newer_is_cached(index):
    for number in ("1.0", "2.0"):
        wheel(index, "first", number)
    assert provide(Needs(requirements=("first",)), []).versions == {"first": "2.0"}
    built = Needs(requirements=("first",), versions={"first": "1.0"})
    assert provide(built, []).versions == {"first": "1.0"}


@pytest.mark.parametrize("requirement", ["first", "first==2.0"])
def test_an_older_python_gets_the_nearest_version_and_says_so_once(index, requirement):
    wheel(index, "first", "1.0")
    wheel(index, "first", "2.0", None, TOO_NEW)
    wheel(index, "first", "3.0")
    built, said = Needs(requirements=(requirement,), versions={"first": "2.0"}), []
    for _ in range(2):
        assert provide(built, [], said.append).versions == {"first": "1.0"}
    assert len(said) == 2 and "first 1.0 for 2.0" in said[1]


def test_without_a_network_a_pin_is_not_given_up_for_what_is_there():
    built = Needs(requirements=("rich==999",), versions={"rich": "999"})
    with pytest.raises(UserError, match="No matching distribution found for rich==999"):
        provide(built, [])
