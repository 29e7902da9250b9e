"""Naming why a function is wrong, from what it does. Nothing here decides a score."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from attention_grader.judging import contract
from attention_grader.judging.comparing import matches
from attention_grader.judging.functions import GradedFunction, WrongVersion
from attention_grader.judging.observing import Observation, StudentFunction
from attention_grader.judging.wording import Cause, Wording, or_else
from attention_grader.sandbox.calls import CallOptions
from attention_grader.scoring.findings import UNKNOWN_FAMILY


def diagnose(
    seen: Sequence[Observation], function: StudentFunction[Any], say: Wording
) -> list[Cause]:
    """The course's wrong versions are tried first, then its hook, then the contract."""
    effects = contract.side_effects(seen)
    if all(one.right for one in seen):
        return effects
    causes = (
        from_wrong_versions(seen, function.declared)
        or _from_hook(seen, function, say)
        or [contract.breach(seen, function, say.entries)]
    )
    if habit := contract.pytorch_habit(seen):
        # What else seems wrong with its sizes or roles is the habit's doing.
        echoes = (
            "interface",
            "hard-coded",
            UNKNOWN_FAMILY,
            *function.declared.echoes.get(habit.key, ()),
        )
        causes = [habit, *(c for c in causes if not (c.seen.failure or c.key.startswith(echoes)))]
    told = {cause.key for cause in causes}
    return causes + [effect for effect in effects if effect.key not in told]


def alike(one: Observation, other: Observation, tolerance: float) -> bool:
    """Whether two functions did the same with one input, be it right or wrong."""
    if one.failure or other.failure:
        return bool(one.failure and other.failure)
    if all(part is None for part in (*one.parts, *other.parts)):
        return matches(one.reply.value, other.reply.value, tolerance)
    return all(
        matches(_comparable(own), _comparable(others), tolerance)
        for own, others in zip(one.parts, other.parts, strict=True)
    )


def _comparable(part: Any) -> Any:
    """Wrong code gives NaN, which must equal itself here."""
    is_floats = isinstance(part, np.ndarray) and part.dtype.kind == "f"
    return np.where(np.isnan(part), np.inf, part) if is_floats else part


def from_wrong_versions(seen: Sequence[Observation], declared: GradedFunction) -> list[Cause]:
    """The version that gives the student's plainest wrong result, and most of their others.

    Equal numbers on a drawn input are no coincidence, but equal errors often are. So a function
    that only ever fails by raising must do so on exactly the inputs on which the version does.
    And no version fits that is wrong where the student is right.
    """
    wrong = [one for one in seen if not one.right]
    telling = next((one for one in wrong if not one.failure), None)
    if telling is None and len(wrong) == len(seen):
        return []

    def agrees(version: WrongVersion, one: Observation) -> bool:
        return alike(one, declared.observe_wrong(version, one.case), declared.tolerance)

    def best(versions: Iterable[WrongVersion]) -> tuple[int, WrongVersion | None]:
        required = [telling, *(one for one in seen if one.right)] if telling else seen
        fitting = (each for each in versions if all(agrees(each, one) for one in required))
        counted = ((sum(agrees(each, one) for one in wrong), each) for each in fitting)
        return max(counted, key=lambda pair: pair[0], default=(0, None))

    agreed, version = best(declared.wrong_versions)
    if agreed < len(wrong) and (pair := best(declared.wrong_pairs))[0] > agreed:
        agreed, version = pair
    if version is None or _is_coincidence(telling, agreed, wrong):
        return []
    found = version

    def shows(key: str, other: Observation) -> bool:
        """Smaller inputs make mistakes look alike, so no other version may explain it as well."""
        if other.right or bool(other.failure) != (telling is None) or not agrees(found, other):
            return False
        if _is_nearly_right(other) and not _is_nearly_right(telling or other):
            return False
        rivals = (each for each in declared.wrong_versions if each.keys != (key,))
        return not any(agrees(each, other) for each in rivals if each.keys[0] in found.keys)

    return [Cause(key, telling or wrong[0], shows=partial(shows, key)) for key in found.keys]


def _is_nearly_right(seen: Observation) -> bool:
    """Then a student can hardly see the difference."""
    return matches(seen.parts, seen.case.expected, tolerance=0.02)


def _is_coincidence(telling: Observation | None, agreed: int, wrong: Sequence[Observation]) -> bool:
    """Many mistakes give NaN, or a small result such as 0 or True. Then most inputs must agree."""
    if telling is None:
        return False
    arrays = [part for part in telling.parts if isinstance(part, np.ndarray)]
    is_rich = any(len(np.unique(part[np.isfinite(part)])) > 3 for part in arrays)
    return not is_rich and agreed < 0.75 * len(wrong)


def _from_hook(
    seen: Sequence[Observation], function: StudentFunction[Any], say: Wording
) -> list[Cause]:
    hook, name = function.declared.diagnose, function.declared.name
    if hook is None:
        return []

    def worded_causes() -> list[Cause]:
        # Wording each one here finds a key that has no message.
        return [cause for cause in hook(seen, function) if say.cause(cause, name=name)]

    causes: list[Cause] = or_else(worded_causes, [])
    wrong = next(one for one in seen if not one.right)
    return [
        cause if isinstance(cause.seen, Observation) else replace(cause, seen=wrong)
        for cause in causes
    ]


class Explanation(NamedTuple):
    causes: list[Cause]
    # The function as it was when these were seen.
    function: StudentFunction[Any]
    seen: Sequence[Observation]


@dataclass
class Isolation:
    """Tells a function's own mistakes from those that it inherits from faulty helpers.

    It is run again with their references in their place, for diagnosis alone.
    """

    function: StudentFunction[Any]
    seen: Sequence[Observation]
    helper_causes: Mapping[str, Sequence[Cause]]
    say: Wording
    # The function may hold a helper under another name, where no replacement reaches it.
    _reached: set[str] = field(default_factory=set)

    def explain(self) -> Explanation:
        """The fewest causes win: a function may undo its helper's mistake, and so depend on it."""
        best = self._replacing(list(self.helper_causes))
        for kept in self._choices():
            if not best.causes or best.function.stopped:
                break
            other = self._replacing([name for name in self.helper_causes if name not in kept])
            if len(other.causes) < len(best.causes) and not self._echoes(other.causes, kept):
                best = other
        return best

    def _choices(self) -> Iterator[tuple[str, ...]]:
        for count in range(1, len(self._reached) + 1):
            yield from combinations(sorted(self._reached), count)

    def _replacing(self, names: Sequence[str]) -> Explanation:
        function, seen = self.function, self.seen
        if names:
            helpers = [each for each in function.declared.helpers if each.name in names]
            stand_ins = {helper.name: partial(self._stand_in, helper) for helper in helpers}
            options = CallOptions(replaced=tuple(helper.signature_text for helper in helpers))
            function = replace(function, replacing=stand_ins, options=options)
            seen = function.observe([one.case for one in seen])
        causes = [] if names and function.stopped else diagnose(seen, function, self.say)
        unreached = [name for name in self.helper_causes if name not in self._reached]
        echoes = self._echoes(causes, unreached)
        return Explanation([cause for cause in causes if cause not in echoes], function, seen)

    def _stand_in(self, helper: GradedFunction, /, *args: Any, **kwargs: Any) -> Any:
        self._reached.add(helper.name)
        return helper.in_place_of_students(*args, **kwargs)

    def _echoes(self, causes: Sequence[Cause], helpers: Sequence[str]) -> list[Cause]:
        originals = [cause for name in helpers for cause in self.helper_causes[name]]
        return [cause for cause in causes if any(self._may_echo(cause, each) for each in originals)]

    def _may_echo(self, cause: Cause, original: Cause) -> bool:
        """Whether `cause` could be no more than how a helper's mistake looks from outside."""
        helper, failure = original.seen.case.function, cause.seen.failure
        if failure and helper in (failure.function, failure.missing_name):
            return True
        if cause.family == UNKNOWN_FAMILY or cause.key == original.key:
            return True
        echoes = self.function.declared.echoes
        looks = echoes.get(original.key) or echoes.get(original.family) or echoes.get(helper)
        return cause.key.startswith(looks or f"{original.family}.")
