"""What the release workflow makes of the README."""

import re
import runpy

from support import ROOT


def test_the_packages_page_links_to_files_that_exist():
    linked = runpy.run_path(str(ROOT / "tools" / "linked_readme.py"))["linked"]
    page = linked((ROOT / "README.md").read_text("utf-8"), "some/one", "c0ffee")
    addresses = re.findall(r'(?:\]\(|src=")([^)"]+)', page)
    assert all(address.startswith("https://") for address in addresses)
    ours = [address for address in addresses if "/c0ffee/" in address]
    assert len(ours) > 10
    for address in ours:
        path = address.partition("/c0ffee/")[2].partition("#")[0]
        assert (ROOT / path).is_file()
        assert ("raw.githubusercontent" in address) == path.endswith((".png", ".gif"))
