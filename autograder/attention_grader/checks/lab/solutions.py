"""The course's `solutions/*.py`, loaded from the source that the zip carries."""

import builtins
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any

Function = Callable[..., Any]
PACKAGE = "solutions."


@dataclass(frozen=True)
class Suite:
    """The versions of one function that a student's check or probe is tried on.

    `read` has the signature that the student sees. It validates and bounds the arguments and
    returns them as the versions take them, so an error never tells one version from another.
    """

    read: Callable[..., tuple[Any, ...]]
    right: tuple[Function, ...]
    bugs: tuple[Function, ...]


class Solutions:
    """The modules stay out of `sys.modules`, so that two courses can share a process."""

    def __init__(self, sources: dict[str, str]) -> None:
        self._sources = sources
        self._modules: dict[str, ModuleType] = {}

    def oracle(self, name: str) -> Function:
        function: Function = getattr(self._module("oracle"), name)
        return function

    @property
    def stand_ins(self) -> dict[str, Function]:
        """The oracle's functions, made safe for a student's code to call."""
        return dict(self._module("lab_versions").STAND_INS)

    @property
    def checks(self) -> dict[str, Suite]:
        return dict(self._module("lab_versions").SUITES)

    @property
    def probes(self) -> dict[str, Suite]:
        return dict(self._module("probe_versions").SUITES)

    def _module(self, name: str) -> ModuleType:
        if name not in self._modules:
            module = ModuleType(PACKAGE + name)
            vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
            exec(compile(self._sources[name], f"solutions/{name}.py", "exec"), vars(module))
            self._modules[name] = module
        return self._modules[name]

    def _import(self, name: str, *args: Any, **kwargs: Any) -> ModuleType:
        if name.startswith(PACKAGE):
            return self._module(name.removeprefix(PACKAGE))
        return builtins.__import__(name, *args, **kwargs)
