"""Gives the generated reference the docstrings of the Rust core, which its stub does not repeat."""

from typing import Any

import griffe
from tactrics import _native


def _copy(real: object, described: griffe.Object) -> None:
    for name, member in described.members.items():
        if isinstance(member, griffe.Object) and not name.startswith("_"):
            inner = getattr(real, name, None)
            if member.docstring is None and inner is not None and inner.__doc__:
                member.docstring = griffe.Docstring(inner.__doc__, parent=member)
            _copy(inner, member)


class NativeDocstrings(griffe.Extension):
    def on_package(self, *, pkg: griffe.Module, **_: Any) -> None:
        if pkg.name == "tactrics":
            _copy(_native, pkg["_native"])
