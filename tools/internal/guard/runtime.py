"""The part that every guard module starts with. Package guard drops this docstring."""

import builtins
import copy
import dis
import enum
import functools
import hashlib
import importlib
import inspect
import platform
import sys
import types
import typing
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

_F = typing.TypeVar("_F")
_MISSING: Any = object()
_STANDARD = sys.stdlib_module_names - {"unittest"}
_CONTAINERS = (list, dict, set, bytearray, deque)
_MODELLED: set[type] = set()  # the classes that verdicts rely on
# What Python itself stores in a class, at any time.
_CACHES = {"__slotnames__", "__annotations__", "__annotations_cache__", "__annotate_func__"}


class GuardError(Exception):
    """A call that the proof does not cover. `fault` says who is to blame."""

    fault = ""

    def __str__(self) -> str:
        return f"{self.args[0]} (fault: {self.fault})"


class CallerError(GuardError):
    """The arguments are outside the function's domain. It was not called."""

    fault = "caller"


class CalleeError(GuardError):
    """The function broke its promise."""

    fault = "callee"


class GuardEnvironmentError(GuardError):
    """The code, or the interpreter, is not the one that the verdict is about."""

    fault = "environment"


def _interpreter(minor: int, unicode: str, asserts: bool) -> None:
    found = f"{platform.python_implementation()} {sys.version_info[0]}.{sys.version_info[1]}, Unicode {unicodedata.unidata_version}"
    if found != (modelled := f"CPython 3.{minor}, Unicode {unicode}"):
        raise GuardEnvironmentError(f"the verdicts are for {modelled}, but this is {found}")
    if asserts and sys.flags.optimize:
        raise GuardEnvironmentError("the verdicts are for code with assert statements, which -O removes")


def _fields(instance: object) -> dict[str, Any]:
    slots = (k for c in type(instance).__mro__ for k, v in vars(c).items() if inspect.ismemberdescriptor(v))
    return {k: getattr(instance, k, _MISSING) for k in (*getattr(instance, "__dict__", ()), *slots)}


def _same(a: Any, b: Any) -> bool:
    """Compares contents and exact types."""
    kind = type(a)
    if a is b or kind is not type(b):
        return a is b
    if isinstance(a, (list, tuple, deque)):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, dict):
        return _same([*a.items()], [*b.items()])
    if kind in (set, frozenset):
        twins = {item: item for item in b}
        return len(a) == len(b) and all(_same(item, twins.get(item, _MISSING)) for item in a)
    if kind is float:
        return repr(a) == repr(b)
    if kind is types.FunctionType:  # A lambda, which is on another line when its statement is run again.
        return a.__name__ == "<lambda>" and all(getattr(a.__code__, p) == getattr(b.__code__, p) for p in ("co_names", "co_varnames"))
    return bool(a == b) if _standard(kind.__module__) else _same(_fields(a), _fields(b))


def _snapshot(value: Any) -> Any:
    """Copies what a verdict can speak of. Unlike deepcopy, it leaves other objects alone, and runs no method."""
    kind = type(value)
    if kind is tuple or (kind in _MODELLED and isinstance(value, tuple)):
        return tuple.__new__(kind, map(_snapshot, value))
    if kind in (list, deque):
        return kind(map(_snapshot, value))
    if isinstance(value, _CONTAINERS) and _standard(kind.__module__):
        twin: Any = copy.copy(value)
        for key, item in value.items() if isinstance(value, dict) else ():
            twin[key] = _snapshot(item)
        return twin
    if kind not in _MODELLED or isinstance(value, enum.Enum):
        return value
    twin = (BaseException if issubclass(kind, BaseException) else object).__new__(kind)
    for name, field in _fields(value).items():
        if field is not _MISSING:
            object.__setattr__(twin, name, _snapshot(field))
    return twin


def _standard(module: object) -> bool:
    return isinstance(module, str) and module.partition(".")[0] in _STANDARD


def _changeable(value: Any) -> bool:
    if isinstance(value, (tuple, frozenset)):
        return any(map(_changeable, value))
    return isinstance(value, _CONTAINERS) or not (callable(value) or _standard(type(value).__module__))


def _genuine(value: Any, name: str) -> bool:
    """Reports whether what the standard library holds under a name is its own."""
    if isinstance(value, types.FunctionType):
        return _standard(value.__globals__.get("__name__"))
    if isinstance(value, types.BuiltinFunctionType):
        return _standard(value.__module__) and value.__name__.startswith(name)
    return _standard(value.__module__ if isinstance(value, type) else type(value).__module__)


def _definitions(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from _definitions(constant)


class _Module:
    """An imported module."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.module: Any = importlib.import_module(name)
        self.names: dict[str, Any] = vars(self.module)
        self.code: list[types.CodeType] = []

    def run(self, statement: str) -> dict[str, Any]:
        """Returns what the module's names would be if it ran a statement again."""
        names = dict(self.names)
        exec(compile(statement, "<guard>", "exec", dont_inherit=True), names)  # noqa: S102
        return names


class _Source(_Module):
    """A module whose file has the digest that the verdicts are for."""

    def __init__(self, name: str, digest: str) -> None:
        super().__init__(name)
        try:
            file = self.names["__file__"]
            text = self.names["__spec__"].loader.get_data(file)
        except (AttributeError, KeyError, OSError) as error:
            raise GuardEnvironmentError(f"the source of {name} cannot be read") from error
        if hashlib.sha256(text).hexdigest() != digest:
            raise GuardEnvironmentError(f"{file} is not the source of {name} that the verdicts are for")
        self.code = list(_definitions(compile(text, file, "exec", dont_inherit=True)))


class _Pin:
    """A name that a verdict relies on. It is compared with the source once, and with itself on each call."""

    def __init__(self, source: _Module, path: str) -> None:
        *outer, self.name = path.split(".")
        self.path = f"{source.name}.{path}"
        self.holder: Any = vars(functools.reduce(lambda o, n: getattr(o, n, _Pin), outer, source.module))
        self.value: Any = self.holder.get(self.name, _MISSING)

    def expect(self, holds: object) -> None:
        if not holds:
            raise GuardEnvironmentError(f"{self.path} is not what the verdict relies on: it was replaced or changed")

    def check(self) -> None:
        if self.holder.get(self.name, _MISSING) is not self.value:
            self.expect(False)


class _Builtin(_Pin):
    def __init__(self, source: _Source, name: str) -> None:
        super().__init__(source, name)
        self.value = vars(builtins).get(name)
        self.expect(name not in self.holder and _genuine(self.value, name))

    def check(self) -> None:
        if self.name in self.holder or getattr(builtins, self.name, None) is not self.value:
            self.expect(False)


class _Value(_Pin):
    """A constant, a pattern or an import. `statement` is what binds it, if that can be run again."""

    def __init__(self, source: _Module, path: str, statement: str = "", library: str = "") -> None:
        super().__init__(source, path)
        self.contents = self.value
        if statement:
            again = source.run(statement)[self.name]
            self.expect(_same(self.value, again))
            self.expect(again is self.value or not inspect.isfunction(again) or self.value.__code__ in source.code)
            if _changeable(self.value):
                self.contents = _snapshot(again)
        elif type(self.value) in (tuple, *_CONTAINERS) and _changeable(self.value):
            self.contents = _snapshot(self.value)
        self.expect(not library or _genuine(self.value, library))

    def check(self) -> None:
        if self.holder.get(self.name, _MISSING) is not self.value or not _same(self.value, self.contents):
            self.expect(False)


class _Member(_Value):
    """A literal in a class body: a constant, the value of an enum's member, or a field's default."""

    def __init__(self, source: _Source, path: str, literal: str) -> None:
        super().__init__(source, path)
        # An enum, a named tuple or slots put an object of their own in its place.
        if type(self.value).__module__ == "builtins" and not hasattr(self.value, "__get__") and self.value is not _MISSING:
            self.contents = source.run(f"_ = {literal}")["_"]
            self.check()


class _Function(_Pin):
    """A def, by its first line. `defaults` is a lambda with the same default values."""

    def __init__(self, source: _Source, path: str, line: int, defaults: str) -> None:
        super().__init__(source, path)
        wrapper = type(self.value) is not types.FunctionType and _standard(type(self.value).__module__)
        parts = (getattr(self.value, part, None) for part in ("fget", "fset", "__wrapped__") if wrapper)
        found = [f for f in (self.value, *parts) if type(f) is types.FunctionType and f.__code__.co_firstlineno == line]
        self.expect(found)
        self.function, self.code = found[0], found[0].__code__
        self.expect(self.function.__globals__ is source.names and self.code in source.code)
        self.expect(self.code.co_qualname.rpartition(".")[2] == self.name or "__" in self.name)
        twin = source.run(f"_ = {defaults}")["_"]
        self.defaults, self.keywords = twin.__defaults__, twin.__kwdefaults__
        self.check()

    def check(self) -> None:
        f = self.function
        if self.holder.get(self.name) is not self.value or f.__code__ is not self.code:
            self.expect(False)
        if f.__defaults__ is not self.defaults or f.__kwdefaults__ is not self.keywords:
            self.expect(_same((f.__defaults__, f.__kwdefaults__), (self.defaults, self.keywords)))


class _Class(_Pin):
    """A class. `members` are the names that its body binds."""

    def __init__(self, source: _Source, path: str, *members: str) -> None:
        super().__init__(source, path)
        self.expect(isinstance(self.value, type) and (self.value.__module__, self.value.__qualname__) == (source.name, path))
        _MODELLED.add(self.value)
        self.members, self.bases = dict(vars(self.value)), self.value.__bases__
        for name, member in self.members.items():
            self.expect(name in members or name in _CACHES or self.generated(member))

    @staticmethod
    def generated(member: Any) -> bool:
        """Reports whether a member can have been added by dataclass, NamedTuple or Enum."""
        function = getattr(member, "fget", None) or getattr(member, "__func__", member)
        if isinstance(function, types.FunctionType):
            code = function.__code__
            return (code.co_filename.startswith("<") and function.__name__.startswith("__")) or _genuine(function, "")
        return isinstance(function, type) or not callable(function) or _standard(type(function).__module__)

    def check(self) -> None:
        now = vars(self.value)
        if self.holder.get(self.name) is not self.value or self.value.__bases__ is not self.bases:
            self.expect(False)
        if now != self.members:
            self.expect(all(now.get(k, _MISSING) is self.members.get(k, _MISSING) for k in {*now, *self.members} - _CACHES))
            self.members = dict(now)


def _digit_limit(modelled: int) -> GuardEnvironmentError:
    return GuardEnvironmentError(f"the verdict is for a limit of {modelled} digits, not {sys.get_int_max_str_digits()}")


def _default(function: Any, parameter: str) -> Any:
    return inspect.signature(function).parameters[parameter].default


def _like(original: _F, name: str) -> Callable[[Any], _F]:
    """Gives a guard the type, signature and docstring of the function that it guards."""

    def decorate(guard: Any) -> _F:
        source: Any = original
        functools.update_wrapper(guard, source, assigned=("__doc__", "__annotations__"), updated=())
        guard.__name__ = guard.__qualname__ = name
        return typing.cast("_F", guard)

    return decorate


def _export(guards: dict[str, Any]) -> None:
    """Makes guards attributes of this module, although its globals have other uses for their names."""

    class Guards(types.ModuleType):
        def __getattribute__(self, name: str) -> Any:
            return guards[name] if name in guards else super().__getattribute__(name)

    sys.modules[__name__].__class__ = Guards


def _explicit(error: BaseException) -> bool:
    """Reports whether a bare raised() lets out an exception."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    thrown = trace is not None and trace.tb_frame.f_code.co_code[trace.tb_lasti] == dis.opmap["RAISE_VARARGS"]
    return isinstance(error, ValueError) or (thrown and not isinstance(error, AssertionError))


def _decimal_valid(text: str) -> bool:
    try:
        int(text)
    except ValueError:
        return False
    return True
