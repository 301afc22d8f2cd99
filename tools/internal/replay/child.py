"""Runs calls for package replay: one JSON request a line in, one answer a line out."""

import __future__

import ast
import builtins
import collections
import contextlib
import copy
import dis
import enum
import functools
import importlib
import importlib.machinery
import inspect
import itertools
import json
import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from types import CodeType, ModuleType
from typing import Any, NoReturn

Json = dict[str, Any]
MEMORY = 2 << 30
# What an __init__ that only stores its arguments is made of.
STORING = ("RESUME", "LOAD_FAST", "LOAD_CONST", "LOAD_SMALL_INT", "BUILD_LIST", "BUILD_MAP", "STORE_ATTR", "RETURN", "NOP")


class Unjudged(BaseException):
    """Abandons a call. The reason is also kept, since the program may swallow this."""

    reason = ""


def abandon(reason: str) -> NoReturn:
    Unjudged.reason = reason
    raise Unjudged


@contextlib.contextmanager
def limited() -> Iterator[None]:
    """Bounds processor time. A loop in C ignores the timer, so the kernel is the backstop."""
    seconds = float(sys.argv[1])
    with contextlib.suppress(ValueError):
        hard = resource.getrlimit(resource.RLIMIT_CPU)[1]
        resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time() + 2 * seconds) + 2, hard))
    Unjudged.reason = ""
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.05)
    try:
        yield
    except (MemoryError, RecursionError):
        abandon("ran out of memory or stack")
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if Unjudged.reason:
            raise Unjudged


def attempt(action: Callable[[], Any]) -> tuple[Any, BaseException | None]:
    """Returns the value of action, or what it raised."""
    try:
        with limited():
            return action(), None
    except Unjudged:
        raise
    except BaseException as error:  # noqa: BLE001
        return None, error


@functools.cache
def compiled(expression: str) -> CodeType:
    return compile(expression, "<contract>", "eval")


def evaluate(tree: ast.expr, names: Json) -> Any:
    return eval(compile(ast.fix_missing_locations(ast.Expression(tree)), "<call>", "eval"), names)


def decimal_valid(text: str) -> bool:
    try:
        int(text)
    except ValueError:
        return False
    return True


def find_class(module: str, name: str) -> Any:
    return functools.reduce(getattr, name.split("."), importlib.import_module(module))


def storing(function: Any) -> bool:
    return inspect.isfunction(function) and all(i.opname.startswith(STORING) for i in dis.get_instructions(function))


class Subject(ast.NodeTransformer):
    """A function's declarations, importable in place of their modules, and its contract."""

    def __init__(self, wire: Json) -> None:
        self.wire = wire
        standard = sys.stdlib_module_names
        self.modules = {n: m for n, m in wire["modules"].items() if m["texts"] or n.partition(".")[0] not in standard}
        self.displaced: dict[str, ModuleType | None] = {}
        self.names: Json = {}
        self.respelt = False
        self.mark: Callable[[object], object] = lambda _: ""  # what show adds to an object that it cannot write

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        parent = any(m.startswith(name + ".") for m in self.modules)
        if name not in self.modules and not parent:
            return None
        package = parent or self.modules[name]["package"]
        loader: Any = self
        return importlib.machinery.ModuleSpec(name, loader, is_package=package)

    def create_module(self, _: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        wire = self.wire["modules"].get(module.__name__, {"texts": [], "banned": []})
        for file, source in wire["texts"]:
            exec(compile(source, file, "exec", __future__.annotations.compiler_flag), vars(module))  # noqa: S102
        for name in wire["banned"]:
            *path, last = name.split(".")
            owner: Any = module
            for part in path:
                if not hasattr(owner, part):
                    setattr(owner, part, type(part, (), {}))
                owner = getattr(owner, part)
            setattr(owner, last, lambda *_, name=name, **__: abandon(f"reached {name}, which is not run"))

    def install(self) -> None:
        """Makes imports find the declarations, and copies of the standard modules that have banned functions."""
        for name in self.wire["modules"].keys() - self.modules.keys():
            real = importlib.import_module(name)
            self.displaced[name], sys.modules[name] = real, ModuleType(name)
            vars(sys.modules[name]).update(vars(real))
            self.exec_module(sys.modules[name])
        for name in self.modules:
            for prefix in itertools.accumulate(name.split("."), "{}.{}".format):
                self.displaced.setdefault(prefix, sys.modules.pop(prefix, None))
        finder: Any = self
        sys.meta_path.insert(0, finder)

    def uninstall(self) -> None:
        sys.meta_path[:] = [f for f in sys.meta_path if not isinstance(f, Subject)]
        for name, module in self.displaced.items():
            sys.modules.pop(name, None)
            if module:
                sys.modules[name] = module

    def load(self) -> None:
        self.install()
        self.names = vars(importlib.import_module(self.wire["module"]))
        for name in self.wire.get("imported", ()):
            self.names[name] = find_class(self.wire["classes"][name][0], name)

    def reference(self, name: str) -> ast.expr:
        """Names a class in the module's namespace."""
        module = self.wire["classes"][name][0]
        first = name.partition(".")[0]
        if vars(sys.modules[self.wire["module"]]).get(first) is not find_class(module, first):
            self.respelt, name = True, f"__import__({module!r}, fromlist=[{first!r}]).{name}"
        return ast.parse(name, mode="eval").body

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if (name := ast.unparse(node.value)) in self.wire["classes"]:
            node.value = self.reference(name)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Builds an instance by its constructor if that is safe to run and only stores the fields."""
        name = ast.unparse(node.func)
        if name not in self.wire["classes"]:
            return self.generic_visit(node)
        kind = find_class(self.wire["classes"][name][0], name)
        node.func, fields = self.reference(name), {k.arg or "": self.visit(k.value) for k in node.keywords}
        node.keywords = [ast.keyword(k, v) for k, v in fields.items()]
        if issubclass(kind, tuple):
            return node
        stores = "".join(f"object.__setattr__(o, {k!r}, {ast.unparse(v)}) or " for k, v in fields.items())
        raw = f"(lambda o: {stores}o)({allocator(kind).__name__}.__new__({ast.unparse(node.func)}))"
        init = kind.__init__
        generated = hasattr(kind, "__dataclass_fields__") and inspect.isfunction(init) and init.__code__.co_filename[0] == "<"
        harmless = init is object.__init__ or storing(init) or (generated and not hasattr(kind, "__post_init__"))
        if harmless and kind.__new__ is object.__new__:
            named = {k.lstrip("_"): v for k, v in fields.items()} | fields
            keywords = [ast.keyword(p, named[p]) for p in inspect.signature(kind).parameters if p in named]
            self.respelt |= [k.arg for k in keywords] != [*fields]
            node.keywords = keywords
            with contextlib.suppress(TypeError, NameError):
                if self.show(evaluate(node, self.names)) == self.show(eval(raw, self.names)):
                    return node
        self.respelt = True
        return ast.parse(raw, mode="eval").body

    def undoubted(self, text: str) -> str:
        """Puts an object in place of each None that an annotation which could not be read may exclude."""
        call = ast.parse(text, mode="eval").body
        assert isinstance(call, ast.Call)

        def sure(name: str, value: ast.expr) -> ast.expr:
            doubted = name in self.wire["doubtful"] and isinstance(value, ast.Constant) and value.value is None
            return ast.parse("object()", mode="eval").body if doubted else value

        call.args = [*map(sure, itertools.chain(self.wire["positional"], itertools.repeat("")), call.args)]
        for node in ast.walk(call):
            if isinstance(node, ast.Call):
                for k in node.keywords:
                    k.value = sure(f"{k.arg}" if node is call else f"{ast.unparse(node.func)}.{k.arg}", k.value)
        return ast.unparse(call)

    def prepare(self, text: str) -> tuple[str, Any, tuple[Any, ...], Json]:
        """Returns the call as the module can run it, its function and its arguments."""
        call = ast.parse(text, mode="eval").body
        assert isinstance(call, ast.Call)
        self.respelt = False
        call.args, call.keywords = [self.visit(a) for a in call.args], [self.visit(k) for k in call.keywords]
        name = spelling = ast.unparse(call.func)
        name = name.removesuffix(".__init__")
        if isinstance(eval(name.removesuffix(".setter"), self.names), property):
            name = name.replace(".setter", ".fset") if name.endswith(".setter") else name + ".fget"
        call.func = ast.Name("_vp_arguments", ast.Load())
        collect = {"_vp_arguments": lambda *a, **k: (a, k)}
        args, kwargs = evaluate(call, self.names | collect)
        call.func = ast.Name(name, ast.Load())
        return ast.unparse(call) if self.respelt or name != spelling else text, eval(name, self.names), args, kwargs

    def show(self, value: Any) -> str:
        """Writes a value so that the text tells all that is observed of it."""
        kind = type(value)
        if kind is int:
            return hex(value) if value.bit_length() > 2000 else str(value)
        if value is None or kind in (bool, float, str, bytes, bytearray):
            return ascii(value)
        if kind is dict:
            return "{" + ", ".join(f"{self.show(k)}: {self.show(v)}" for k, v in value.items()) + "}"
        if kind in (set, frozenset):
            items = "{" + ", ".join(sorted(map(self.show, value))) + "}" if value else ""
            return items if items and kind is set else f"{kind.__name__}({items})"
        if kind in (list, tuple):
            items = ", ".join(map(self.show, value))
            return f"[{items}]" if kind is list else f"({items}{',' * (len(value) == 1)})"
        if kind.__module__ == "collections" and isinstance(value, (dict, collections.deque)):
            return f"{kind.__name__}({self.show(dict(value) if isinstance(value, dict) else list(value))})"
        if isinstance(value, enum.Enum):
            return f"{kind.__qualname__}.{value.name}"
        if kind.__module__ not in self.modules:
            return ascii(value) if kind is range or value is NotImplemented else f"<{kind.__qualname__}{self.mark(value)}>"
        slots = [s for c in kind.__mro__ for s, d in vars(c).items() if inspect.ismemberdescriptor(d)]
        fields = self.wire["classes"].get(kind.__qualname__, [""])[1:] or sorted({*getattr(value, "__dict__", ()), *slots})
        if not hasattr(kind, "__dataclass_fields__") and not isinstance(value, tuple):
            fields = sorted(fields)  # the order in which __init__ assigns them is not observed
        return f"{kind.__qualname__}({', '.join(f'{f}={self.show(getattr(value, f))}' for f in fields if hasattr(value, f))})"

    def snapshot(self, value: Any) -> Any:
        """Copies all that can change of a value. Unlike deepcopy, it runs none of the user's code."""
        kind = type(value)
        if isinstance(value, tuple):
            return tuple.__new__(kind, map(self.snapshot, value))
        if kind in (list, collections.deque):
            return kind(map(self.snapshot, value))
        if isinstance(value, (dict, set, bytearray)):
            twin: Any = copy.copy(value)
            for key, item in value.items() if isinstance(value, dict) else ():
                twin[key] = self.snapshot(item)
            return twin
        if kind.__qualname__ not in self.wire["classes"] or isinstance(value, enum.Enum):
            return value
        twin = allocator(kind).__new__(kind)
        for field in self.wire["classes"][kind.__qualname__][1:]:
            with contextlib.suppress(AttributeError):
                object.__setattr__(twin, field, self.snapshot(getattr(value, field)))
        return twin

    def holds(self, clause: Json, scope: Json) -> tuple[Any, BaseException | None]:
        names = self.names if clause["module"] == self.wire["module"] else vars(sys.modules[clause["module"]])
        held, error = attempt(lambda: bool(eval(compiled(clause["python"]), names | HELPERS | scope)))
        if type(error) is NameError and error.name != "result":  # admission has found every name
            abandon(f"could not evaluate a clause: {error}")
        return held, error

    def run(self, request: Json, answer: Json) -> None:
        if not self.names:
            self.uninstall()
            self.load()
        text = self.undoubted(request["call"]) if request["sure"] and "doubtful" in self.wire else request["call"]
        answer["call"], function, args, kwargs = self.prepare(text)
        values = (self.visit(ast.parse(v, mode="eval").body) for v in request.get("values", ()))
        answer["values"] = [self.show(evaluate(v, self.names)) for v in values]
        try:
            bound = inspect.signature(function).bind(*args, **kwargs)
        except TypeError as mismatch:
            answer.update(state="outside", reason=f"does not accept the call: {mismatch}")
            return
        bound.apply_defaults()
        scope = dict(bound.arguments)
        unsure = request["sure"] and eval(compiled(self.wire["unsure"]), HELPERS | scope)
        if unsure or request["judge"] and not eval(compiled(self.wire["implied"]), HELPERS | scope):
            answer.update(state="outside", reason="may not be of the annotated types")
            return
        entry = self.snapshot(scope)
        scope |= {f"_vp_old_{name}": value for name, value in entry.items()}
        if inspect.ismethod(function):
            scope.setdefault(next(iter(inspect.signature(function.__func__).parameters)), function.__self__)
        for index, clause in enumerate(self.wire["requires"]):
            held, error = self.holds(clause, scope)
            if not held:
                answer.update(state="outside", reason="does not meet a precondition")
                if error and request["judge"]:
                    answer["reason"] = f"raised {type(error).__name__} in a precondition"
                    answer["fault"] = {"code": "precondition-raises", "clause": index, "detail": type(error).__name__}
                return
        result, error = attempt(lambda: drained(function(*args, **kwargs)))
        passed = [*args, *kwargs.values()]
        changeable = type(result).__hash__ is None or type(result).__module__ in self.modules and not immutable(result)
        answer.update(
            value="" if error else self.show(result),
            raised=[c.__name__ for c in type(error).__mro__[:-1]] if error else [],
            args=[self.show(a) for a in passed],
            shared=[changeable and a is result for a in passed],
        )
        if request["judge"]:
            scope["_vp_error"] = error
            if error is None:
                made = {self.wire["instance"]: result, "result": None} if self.wire["instance"] else {"result": result}
                scope = made | {"_vp_result": result} | scope
            answer["fault"] = self.judge(scope, entry, error)
        answer["state"] = "ran"

    def judge(self, scope: Json, entry: Json, error: BaseException | None) -> Json | None:
        if error and not self.permits(error):
            return {"code": "exception", "detail": type(error).__name__, "pos": self.origin(error)}
        if error is None and not eval(compiled(self.wire["typed"]), HELPERS | scope):
            return {"code": "result-type"}
        for name, before in entry.items():
            if not any(scope[name] is scope[m] for m in self.wire["mutates"]) and self.changed(before, scope[name]):
                return {"code": "undeclared-mutation", "detail": name}
        for index, clause in enumerate(self.wire["ensures"]):
            if error is None or clause["raised"]:
                with contextlib.suppress(Unjudged):
                    held, failure = self.holds(clause, scope)
                    if not held:
                        return {"code": "postcondition", "clause": index, "detail": type(failure).__name__ if failure else ""}
        return None

    def changed(self, before: Any, after: Any) -> bool:
        """Within one run, an object that cannot be written is told by its identity."""
        plain, self.mark = self.mark, id
        try:
            return self.show(before) != self.show(after)
        finally:
            self.mark = plain

    def permits(self, error: BaseException) -> bool:
        if isinstance(error, eval(self.wire["permitted"], self.names)):
            return True
        code, offset = list(trail(error))[-1]
        explicit = code.co_code[offset] == dis.opmap["RAISE_VARARGS"] and not isinstance(error, AssertionError)
        return bool(self.wire["bare"]) and (explicit or isinstance(error, ValueError))

    def origin(self, error: BaseException) -> Json | None:
        """Returns the innermost place in the user's code that error came from."""
        sources = {file: text for m in self.modules.values() for file, text in m["texts"]}
        for code, offset in reversed(list(trail(error))):
            line, end_line, start, end = list(code.co_positions())[offset // 2]
            if code.co_filename in sources and line and end_line:
                lines = sources[code.co_filename].encode().split(b"\n")
                col, end_col = (len(lines[n - 1][:c].decode()) + 1 for n, c in ((line, start or 0), (end_line, end)))
                return {"file": code.co_filename, "line": line, "col": col, "endline": end_line, "endcol": end_col}
        return None


def allocator(kind: type) -> Any:
    """Returns the built-in class whose __new__ can make a blank instance of kind."""
    return next(base for base in kind.__mro__ if base.__module__ == "builtins")


def drained(result: Any) -> Any:
    """The model of a generator function returns the list of what it yields."""
    return list(result) if inspect.isgenerator(result) else result


def immutable(instance: Any) -> bool:
    frozen = getattr(getattr(instance, "__dataclass_params__", None), "frozen", False)
    return frozen or isinstance(instance, (tuple, enum.Enum))


def trail(error: BaseException) -> Iterator[tuple[CodeType, int]]:
    trace = error.__traceback__
    while trace:
        yield trace.tb_frame.f_code, trace.tb_lasti
        trace = trace.tb_next


OWN = {"decimal_valid": decimal_valid, "class": find_class, "collections": collections}
HELPERS = {f"_vp_{name}": value for name, value in (vars(builtins) | OWN).items()}


def main() -> None:
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    requests, sys.stdin = sys.stdin, open(os.devnull)  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    for limit, most in ((resource.RLIMIT_AS, MEMORY), (resource.RLIMIT_CORE, 0)):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(limit, (most, most))
    signal.signal(signal.SIGVTALRM, lambda *_: abandon("ran out of time"))
    print(sys.version_info.minor, file=answers)
    subject = Subject({"modules": {}})
    for request in map(json.loads, requests):
        if "subject" in request:
            subject.uninstall()
            subject = Subject(request["subject"])
        answer: Json = {"call": request["call"], "state": "unjudged"}
        try:
            subject.run(request, answer)
        except Unjudged:
            answer["reason"] = Unjudged.reason
        except Exception as error:  # noqa: BLE001
            answer["reason"] = f"could not be set up: {type(error).__name__}: {error}"
        print(json.dumps(answer), file=answers)


if __name__ == "__main__":
    main()
