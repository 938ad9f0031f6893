"""What tells one player from another of the same name, so that a resumed run never pools them."""

import hashlib
import os
import pickle
import shutil
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

Fingerprint = dict[str, str]
"""A hash for each part that can change behind a name: "network", "program", "code" or "data"."""

_UNKNOWN = "unknown"
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_CONSTANTS = (bool, int, float, str, bytes)
_CAUSES = {
    "network": "another network",
    "program": "another program, or other files in its command",
    "code": "other code",
    "data": "other data, such as weights; if its play is the same, give it a name and a version",
}


def of_program(words: Sequence[str]) -> Fingerprint:
    """The executable, and each file that the command names."""
    digest = hashlib.blake2b(digest_size=8)
    paths = [shutil.which(words[0]) or "", *(word.rpartition("=")[2] for word in words[1:])]
    for path in filter(lambda path: os.path.isfile(path) and os.access(path, os.R_OK), paths):
        with open(path, "rb") as file:
            for block in iter(partial(file.read, 1 << 20), b""):
                digest.update(block)
    return {"program": digest.hexdigest()}


def of_python(player: object, is_versioned: bool) -> Fingerprint:
    """Its code, and what that calls outside libraries. A version stands for its data."""
    found = {"code": _Hasher(player, with_data=False).hexdigest()}
    try:
        return found if is_versioned else found | {"data": _Hasher(player, True).hexdigest()}
    except Exception:  # Pickling runs the user's code, which can raise anything.
        return found | {"data": _UNKNOWN}


def _is_code(value: object) -> bool:
    return isinstance(value, FunctionType | type | staticmethod | classmethod | property)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        yield from _names(constant) if isinstance(constant, CodeType) else ()


class _Hasher(pickle.Pickler):
    """Pickles into a hash. A function or a class of the user's goes in whole, and not by name."""

    def __init__(self, player: object, with_data: bool) -> None:
        self._hash, self._with_data = hashlib.blake2b(digest_size=8), with_data
        super().__init__(_Sink(self._hash), protocol=4)
        self._met = set[int]()
        root = getattr(player, "__func__", player.func if isinstance(player, partial) else player)
        root = root if isinstance(root, FunctionType) else type(root)
        self._package = str(root.__module__).partition(".")[0]
        self.dump(player if with_data else root)

    def hexdigest(self) -> str:
        return self._hash.hexdigest()

    def _is_users(self, module: str | None) -> bool:
        package, path = (
            str(module).partition(".")[0],
            getattr(sys.modules.get(str(module)), "__file__", None),
        )
        is_own = package == self._package or (path and not path.startswith(_LIBRARIES))
        return bool(is_own) and package != "tactrics" and package not in sys.stdlib_module_names

    def _wanted(self, values: Mapping[str, Any]) -> list[tuple[str, Any]]:
        def counts(name: str, value: object) -> bool:
            if _is_code(value):
                return True
            is_constant = name.isupper() and isinstance(value, _CONSTANTS)
            return is_constant or (self._with_data and not name.startswith(("__", "_abc_")))

        return [pair for pair in sorted(values.items()) if counts(*pair)]

    def _parts(self, function: FunctionType) -> object:
        names, scope = set(_names(function.__code__)), function.__globals__
        used = {name: scope[name] for name in names & scope.keys()}
        for name, module in list(used.items()):
            if isinstance(module, ModuleType) and self._is_users(module.__name__):
                used |= {f"{name}.{n}": vars(module)[n] for n in names & vars(module).keys()}
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with suppress(ValueError):  # The variable has no value yet.
                used[name] = cell.cell_contents
        defaults = enumerate(
            [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        )
        return function.__code__, self._wanted(used | {f"DEFAULT{n}": v for n, v in defaults})

    def persistent_id(self, value: Any) -> object:
        """What stands for `value`, if plain pickling would not do."""
        if type(value) in (set, frozenset):
            return sorted(map(repr, value))
        if type(value) is str:  # Pickle would note whether two equal texts are one object.
            self._hash.update(value.encode(errors="replace"))
            return len(value)
        if isinstance(value, CodeType):
            return [value.co_code, value.co_consts, value.co_names]
        if isinstance(value, staticmethod | classmethod | property):
            return [getattr(value, "fget", None) or value.__func__]  # type: ignore[union-attr]
        if isinstance(value, ModuleType):
            return [value.__name__]
        if not isinstance(value, FunctionType | type):
            return None
        if id(value) in self._met or not self._is_users(value.__module__):
            return [value.__qualname__]
        self._met.add(id(value))
        if isinstance(value, type):
            return [value.__bases__, self._wanted(vars(value))]
        return [self._parts(value)]


class _Sink:
    def __init__(self, digest: "hashlib.blake2b") -> None:
        self.write = digest.update


def difference(name: str, theirs: Fingerprint, ours: Fingerprint) -> str | None:
    """Why the bot `name` that had one fingerprint may not be the one that has the other."""
    if _UNKNOWN in ours.values():
        return (
            f"{name} holds data that cannot be compared, so it may have changed; "
            "give it the attributes name and version"
        )
    changed = (part for part in _CAUSES if theirs.get(part) != ours.get(part))
    return next((f"{name} now has {_CAUSES[part]}" for part in changed), None)
