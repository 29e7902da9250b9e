"""What a test holds in place of a student's object, and the rules that keep its answers safe.

An object could pass `abs(x - 3.14) < 0.01` by making every difference 0. So it is handed a test's
values only through the operators and methods through which the solution's object was, in that same
test. Otherwise the judge works on the object's data, and an object without data earns nothing.
"""

import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from attention_grader.sandbox.objects.operations import (
    ALWAYS,
    ARITHMETIC,
    IN_PLACE,
    OPTIONAL,
    ORDER,
)

if TYPE_CHECKING:
    from attention_grader.sandbox.objects.link import Link

_own = object.__getattribute__
# `inspect` tells these apart with `isinstance`, which believes `__class__`.
_INSPECTED = {
    ("builtins", kind.__name__): kind
    for kind in (types.FunctionType, types.GeneratorType, types.MethodType, types.ModuleType)
}
_SPECIAL = (*ALWAYS, *OPTIONAL, *ORDER, *IN_PLACE, *ARITHMETIC, *(f"r{n}" for n in ARITHMETIC))
_DESCRIPTIVE = """name qualname doc module dict code defaults kwdefaults annotations slots init
    eq ne contains members dataclass_fields abstractmethods cause""".split()  # noqa: SIM905
# No other special name is asked of the student: `__array_interface__` would give NumPy an address
# in the judge's memory.
_ASKED = frozenset(f"__{name}__" for name in (*_SPECIAL, *_DESCRIPTIVE))
_NEVER_ASKED = frozenset({"_as_parameter_", "_typ"})
_DECOYS = 3


class HandleClass(type):
    """A student's class is a class in the judge too, so that `isinstance` and `type` work."""

    # Set on each: its link and its number there.
    _remote_class_: tuple["Link", int]

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return _call(cls, *args, **kwargs)

    def __getattribute__(cls, name: str) -> Any:
        # Python itself reads these, as in `isinstance(x, Iterable)`.
        is_known = name in ("__name__", "__qualname__", "__module__", "__dict__")
        return _attribute(cls, name) if _is_asked(name) and not is_known else _of_type(cls, name)

    def __eq__(cls, other: object) -> bool:
        """A library's class equals the judge's own of that name."""
        is_judges = isinstance(other, type) and not is_handle(other)
        return cls is other or (is_judges and _name(cls) == _name(other))

    def __hash__(cls) -> int:
        return hash(_name(cls))

    def __setattr__(cls, name: str, value: Any) -> None:
        _link(cls).do("setattr", cls, name, value)

    def __repr__(cls) -> Any:
        return _link(cls).do("repr", cls)

    # For an Enum.
    def __iter__(cls) -> Any:
        return _link(cls).do("iter", cls)

    def __len__(cls) -> Any:
        return _link(cls).do("len", cls)

    def __getitem__(cls, key: Any) -> Any:
        return _link(cls).do("getitem", cls, key)

    def __bool__(cls) -> bool:
        return True


_of_type = type.__getattribute__


class Handle:
    """The base of every `HandleClass`."""

    # Its link and number; and if it was found as an attribute, whose and which.
    __slots__ = ("__weakref__", "_found_as_", "_remote_")

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return _INSPECTED.get(_name(type(self)), type(self))
        return _attribute(self, name) if _is_asked(name) else _own(self, name)

    def __eq__(self, other: object) -> Any:
        return _equals(self, other)

    def __ne__(self, other: object) -> Any:
        same = _equals(self, other, must_have_data=True)
        return same if same is NotImplemented else not same if type(same) is bool else ~same

    def __contains__(self, item: object) -> bool:
        link = _link(self)
        data = link.data_of(self)
        is_own_kind = data is self or type(self).__module__ == "__main__"
        if is_own_kind and link.may_hand_over("contains"):
            return _believed(self, "contains", item)
        if data is self and "__iter__" not in vars(type(self)):
            link.refuse("not-data", self)
        # A plain generator, since `in` on a handle to an iterator would come back here.
        return item in ((each for each in link.do("iter", self)) if data is self else data)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        data = _link(self).data_of(self)
        if data is not self:
            return np.asarray(data, dtype)
        if {"__len__", "__getitem__"} <= vars(type(self)).keys():
            return np.array([*_link(self).do("iter", self)], dtype)
        alone = np.empty((), object)
        alone.fill(self)
        return np.asarray(alone, dtype)

    def __copy__(self) -> Any:
        return _link(self).do("copy", self)

    def __deepcopy__(self, memo: object) -> Any:
        return _link(self).do("deepcopy", self)


def is_handle(value: object) -> bool:
    return type(value) is HandleClass or type(type(value)) is HandleClass


def remote(handle: Any) -> Any:
    """Its link, and its number there."""
    if type(handle) is HandleClass:
        return _of_type(handle, "_remote_class_")
    return _own(handle, "_remote_")


def handle_class(
    link: "Link", number: int, module: str, name: str, optional: list[str], bases: list[type]
) -> type:
    methods = {f"__{n}__": _call if n == "call" else _plain(n) for n in optional if n in OPTIONAL}
    names = {
        "__module__": module,
        "__qualname__": name,
        "__slots__": (),
        "_remote_class_": (link, number),
    }
    short = name.rpartition(".")[2]
    return type.__new__(HandleClass, short, (*bases, Handle), names | methods)


def new_handle(link: "Link", number: int, kind: type) -> Any:
    handle: Any = object.__new__(kind)
    object.__setattr__(handle, "_remote_", (link, number))
    object.__setattr__(handle, "_found_as_", None)
    return handle


def _link(handle: Any) -> "Link":
    link: Link = remote(handle)[0]
    return link


def _name(kind: Any) -> tuple[str, str]:
    return kind.__module__, kind.__qualname__


def _is_asked(name: str) -> bool:
    is_special = name.startswith("__") and name.endswith("__")
    is_known = name in _ASKED or name.startswith("__sklearn_")
    return is_known if is_special else name not in _NEVER_ASKED


def _attribute(owner: Any, name: str) -> Any:
    value = _link(owner).do("getattr", owner, name)
    if type(type(value)) is HandleClass:
        object.__setattr__(value, "_found_as_", (owner, name))
    elif type(value) is HandleClass and not _link(owner).may_hand_over(f".{name}"):
        # Calling a class is always allowed, so one must not pass for a method.
        _link(owner).refuse("not-data", owner)
    return value


def _call(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    link = _link(function)
    found_as = None if type(function) is HandleClass else _own(function, "_found_as_")
    if found_as and _holds_values(*args, *kwargs.values()):
        owner, name = found_as
        if not link.may_hand_over(f".{name}"):
            return getattr(_data(owner), name)(*args, **kwargs)
    return link.do("call", function, args, (*kwargs,), (*kwargs.values(),))


def _holds_values(*operands: Any) -> bool:
    return not all(operand is None or is_handle(operand) for operand in operands)


def _data(value: Any) -> Any:
    if not is_handle(value):
        return value
    if (data := _link(value).data_of(value)) is value:
        _link(value).refuse("not-data", value)
    return data


def _equals(handle: Any, other: Any, *, must_have_data: bool = False) -> Any:
    link = _link(handle)
    if handle is other or other is None or other is ...:
        return handle is other
    if (data := link.data_of(handle)) is not handle:
        return data == other
    if is_handle(other):
        return link.data_of(other) is other and _believed(handle, "eq", other)
    if link.is_learning and link.can_send(other) and link.do("eq", handle, other):
        link.may_hand_over("eq")
    if link.hands_over("eq") and link.can_send(other):
        return _believed(handle, "eq", other)
    if must_have_data and not link.may_hand_over("ne"):
        link.refuse("not-data", handle)
    return NotImplemented


def _believed(handle: Any, operation: str, other: Any) -> bool:
    """The object's own yes counts only if it says no to things that are plainly different."""
    link = _link(handle)
    if not link.do(operation, handle, other):
        return False
    yes = [_says_yes(handle, operation, link.do("decoy", other, n)) for n in range(_DECOYS)]
    # The first is a bare object. The others are altered copies, of which one may match by chance.
    if yes[0] or (operation == "eq" and all(yes[1:])):
        link.refuse("equals-everything", handle)
    return True


def _says_yes(handle: Any, operation: str, decoy: Any) -> bool:
    try:
        return bool(_link(handle).do(operation, handle, decoy))
    except Exception:
        return False


def _plain(operation: str) -> Callable[..., Any]:
    def method(self: Any, *operands: Any) -> Any:
        if operation == "exit":
            # A traceback stays with the judge.
            operands = (*operands[:2], None)
        return _link(self).do(operation, self, *operands)

    return method


def _operator(operation: str, on_data: Callable[..., Any], *, reflected: bool) -> Any:
    def method(self: Any, other: Any) -> Any:
        link, operands = _link(self), (other, self) if reflected else (self, other)
        if not _holds_values(other) or (link.can_send(other) and link.may_hand_over(operation)):
            return link.do(operation, *operands)
        return on_data(*map(_data, operands))

    return method


for _operation in ALWAYS:
    setattr(Handle, f"__{_operation}__", _plain(_operation))
for _operation, _function in (ARITHMETIC | IN_PLACE | ORDER).items():
    setattr(Handle, f"__{_operation}__", _operator(_operation, _function, reflected=False))
for _operation, _function in ARITHMETIC.items():
    setattr(Handle, f"__r{_operation}__", _operator(_operation, _function, reflected=True))
