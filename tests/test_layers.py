"""import-linter holds the layers. This holds what it cannot express."""

import grimp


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
