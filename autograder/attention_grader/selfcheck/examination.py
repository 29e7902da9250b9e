"""The grader's rules, applied to one notebook with what is public in place of the references."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from attention_grader.judging import forms
from attention_grader.judging.arguments import ArgumentReader
from attention_grader.judging.comparing import all_close
from attention_grader.judging.kept import read_kept
from attention_grader.judging.observing import Function
from attention_grader.judging.slips import Slips, located
from attention_grader.judging.versions import CheckRun, Suite, built_on, convincing
from attention_grader.phrases import Phrase
from attention_grader.sandbox.calls import Call
from attention_grader.selfcheck.functions import Fault, PublicFunction, evaluated
from attention_grader.selfcheck.local import LocalStudent

# A kind, which is a method of `Examination`, and a name.
Part = Sequence[str]
_TEST_CHARS = 300
# Tests name these as parameters, whether or not the student has imported them.
_MODULES = {"np": np, "numpy": np, "math": math}


class Problem(NamedTuple):
    fault: Fault
    # The answers that it keeps from counting. A remark has none.
    affects: list[str]


class Examination:
    """`paper` is what `compiling.public.checks` made, and `public` the course's own module."""

    def __init__(self, student: LocalStudent, paper: Mapping[str, Any], public: ModuleType) -> None:
        self._student, self._paper, self._public = student, paper, public
        self.slips = Slips(student)
        self._functions = {
            name: PublicFunction(name, spec, paper["words"])
            for name, spec in paper["functions"].items()
        }
        self._remarks: list[Phrase] = []
        self._fault_of = cache(self._function_fault)

    def problems(self, parts: Iterable[Part]) -> list[Problem]:
        """Each cause once."""
        found: dict[Phrase, Problem] = {}
        for kind, name in dict.fromkeys(map(tuple, parts)):
            for fault in getattr(self, f"_{kind}")(name):
                affects = found.setdefault(fault.phrase, Problem(fault, [])).affects
                affects += (each for each in name.split(", ") if each not in affects)
        return [*found.values(), *(Problem(Fault(each), []) for each in self._remarks)]

    def _function(self, name: str) -> list[Fault]:
        return [fault] if (fault := self._fault_of(name)) else []

    def _function_fault(self, name: str) -> Fault | None:
        fault = self._functions[name].fault(self._student, self.slips)
        if fault is None or fault.case is None:
            return fault
        # Its wrong result may be no more than a helper's.
        return next(filter(None, map(self._fault_of, self._functions[name].helpers)), fault)

    def _check(self, name: str) -> list[Fault]:
        spec, binding = self._paper["checks"][name], self._student.binding(name)
        if not (binding and binding.is_written_function):
            return [Fault(self.slips.of_name(name))]
        if waiting := self._function(spec["of"]):
            return waiting
        function = self._functions[spec["of"]]
        right, public = self._as_reference(function), vars(self._public)
        calls = (case.call for case, _ in function.cases)
        read = public.get(spec["accepts"]) or ArgumentReader(function.signature, calls, right)
        versions = (built_on(right, map(public.__getitem__, spec[k])) for k in ("right", "planted"))
        suite = Suite(read, next(versions) or (right,), next(versions))
        run = CheckRun(self._student, name, suite, function.signature_text, b"")
        trials = run.deciding_trials(own_is_right=True)
        return (
            []
            if convincing(trials)
            else [Fault(run.slip(trials, self.slips) or run.complaint(trials))]
        )

    def _as_reference(self, function: PublicFunction) -> Function:
        """The student's right function, called and answering as the notebook says that it is."""
        own, model = self._student.namespace[function.name], function.cases[0][0]
        by_position = len(model.call.args)

        def right(*args: Any, **kwargs: Any) -> Any:
            given = function.signature.bind(*args, **kwargs).arguments
            keywords = {name: given.pop(name) for name in list(given)[by_position:]}
            result = own(*given.values(), **keywords)
            parts = zip(result if model.is_tuple else [result], model.expected, strict=True)
            typed = [np.array(p, e.dtype) if isinstance(e, np.ndarray) else p for p, e in parts]
            return tuple(typed) if model.is_tuple else typed[0]

        return right

    def _kept(self, names: str) -> list[Fault]:
        spec = self._paper["kept"][names]
        found, problems = read_kept(self._student, self.slips, spec["names"])
        if waiting := self._function(spec["of"]):
            return waiting
        if problems:
            return [Fault(problem) for problem in problems]
        call = Call(*evaluated(spec["input"]))
        [reply] = self._student.call(spec["of"], [call], arrays=True)
        results = [reply.value] if len(found) == 1 else reply.value
        if not reply.failure and all_close(found, [*map(np.asarray, results)], spec["tolerance"]):
            return []
        listed = tuple(f"`{name}`" for name in spec["names"])
        wrong = Phrase("unknown.kept", names=listed, name=spec["of"])
        return [Fault(self.slips.reassigned(spec["names"]) or wrong)]

    def _form(self, name: str) -> list[Fault]:
        spec = self._paper["forms"][name]
        reader: Callable[[object], Any] = forms.read_count
        if "letters" in spec:
            reader = partial(forms.read_letter, letters=spec["letters"])
        elif "axes" in spec:
            reader = forms.read_sizes
        elif "shape" in spec:
            shape, first_row_only = tuple(spec["shape"]), spec["first_row_only"]
            reader = partial(forms.read_numbers, shape=shape, first_row_only=first_row_only)
        try:
            value = forms.read_answer(self._student, self.slips, name, reader)
        except forms.FormError as error:
            return [Fault(error.problem)]
        labels = [label for label, _ in value] if "axes" in spec else []
        if not all(forms.axis_name(label, spec["axes"], spec["products"]) for label in labels):
            named = located(name, self._student.binding(name))
            self._remarks.append(Phrase("form.axis-names", name=named, axes=tuple(spec["axes"])))
        return []

    def _probe(self, name: str) -> list[Fault]:
        """Its versions would be solutions, so it is only seen to reach its argument."""
        called: list[bool] = []

        def suspect(*args: Any, **kwargs: Any) -> None:
            called.append(True)
            raise RuntimeError

        [reply] = self._student.call(name, [Call((suspect,))])
        if called:
            return []
        binding, never = self._student.binding(name), Phrase("check.never_calls", name=name)
        if not (binding and binding.is_written_function):
            return [Fault(self.slips.of_name(name))]
        return [Fault(self.slips.of_statement(reply.failure) if reply.failure else never)]

    def _answer(self, name: str) -> list[Fault]:
        """For a name that only hidden Otter tests read."""
        binding = self._student.binding(name)
        is_blank = binding is None or binding.value is ... or binding.origin.is_blank
        return [Fault(self.slips.of_name(name))] if is_blank else []

    def _test(self, name: str) -> list[Fault]:
        """An instructor's own public Otter test."""
        spec, namespace = self._paper["tests"][name], self._student.namespace
        defined: dict[str, Any] = {}
        exec(spec["source"], defined)
        test = defined[spec["function"]]
        taken = list(inspect.signature(test).parameters)
        asked = [each for each in taken if each in self._paper["answer_names"]]
        if blank := [fault for each in asked for fault in self._answer(each)]:
            return blank
        try:
            test(
                **{
                    key: namespace if key == "env" else namespace.get(key, _MODULES.get(key))
                    for key in taken
                }
            )
        except Exception as error:
            detail = " ".join(f"{type(error).__name__}: {error}".split()).rstrip(":")[:_TEST_CHARS]
            return [Fault(Phrase("public.test", test=name, reason=spec["message"] or detail))]
        return []
