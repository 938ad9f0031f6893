"""Points the README's links at GitHub, for the package's page: linked_readme.py OWNER/NAME COMMIT

It changes the file, so the release workflow runs it in its own checkout.
"""

import re
import sys
from pathlib import Path

_RELATIVE = re.compile(r'(?<=\]\()(?!\w+:|#)[^)]+|(?<=src=")(?!\w+:)[^"]+')


def linked(text: str, repository: str, commit: str) -> str:
    def address(found: re.Match[str]) -> str:
        if found[0].endswith((".png", ".gif")):
            return f"https://raw.githubusercontent.com/{repository}/{commit}/{found[0]}"
        return f"https://github.com/{repository}/blob/{commit}/{found[0]}"

    return _RELATIVE.sub(address, text)


if __name__ == "__main__":
    readme = Path(__file__).parents[1] / "README.md"
    readme.write_text(linked(readme.read_text("utf-8"), *sys.argv[1:]), "utf-8")
