"""Installs conda-forge's Python for another system: foreign_python.py PLATFORM FOLDER"""

import asyncio
import sys

import rattler

_SYSTEMS = {
    "linux-aarch64": {"__unix": "0", "__linux": "6", "__glibc": "2.31"},
    "win-64": {"__win": "10"},
}
# Wine 8 crashes in the module `platform` of later ones.
_PYTHON = "python=3.11.15"


async def install(platform: str, folder: str) -> None:
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in _SYSTEMS[platform].items()
    ]
    foreign = rattler.Platform(platform)
    packages = await rattler.solve(
        ["conda-forge"], [_PYTHON], platforms=[foreign, "noarch"], virtual_packages=system
    )
    await rattler.install(packages, folder, platform=foreign, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
