"""import-linter holds the layers. This holds what it cannot express."""

import re
from graphlib import TopologicalSorter

import grimp
from support import ROOT


def test_no_package_imports_a_private_module_of_another():
    graph = grimp.build_graph("tactrics", cache_dir=None)
    private = [m for m in graph.modules if any(part.startswith("_") for part in m.split(".")[2:])]
    assert len(private) > 30
    crossing = [
        (importer, module)
        for module in private
        for importer in graph.find_modules_that_directly_import(module)
        if importer.split(".")[:2] != module.split(".")[:2]
    ]
    assert crossing == []


def test_no_modules_import_each_other_in_a_circle_even_for_their_types():
    """The package's root only names what it loads on first use."""
    graph = grimp.build_graph("tactrics", cache_dir=None)
    modules = graph.modules - {"tactrics"}
    imports = {module: graph.find_modules_directly_imported_by(module) for module in modules}
    TopologicalSorter(imports).prepare()


def rust_uses(path):
    """The files of its own folder that a Rust file takes names from."""
    names = re.findall(r"^use super::(\w+)", path.read_text("utf-8"), re.MULTILINE)
    return [path.with_name(f"{name}.rs") for name in names if path.with_name(f"{name}.rs").exists()]


def test_no_rust_files_import_each_other_in_a_circle():
    graph = {path: rust_uses(path) for path in (ROOT / "rust" / "core" / "src").rglob("*.rs")}
    assert sum(map(len, graph.values())) > 80
    TopologicalSorter(graph).prepare()
