"""Print constraints for pip: the `lowest` versions that are allowed, or those `installed`."""

import re
import sys
import tomllib
from importlib.metadata import Distribution, distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEWEST_PYTHON = "3.14"
"""A later Python may have no builds of these versions, so there pip chooses."""


def lowest() -> list[str]:
    extras = [each for extra in PROJECT["optional-dependencies"].values() for each in extra]
    return [re.sub(r"(\[.*\])?>=", "==", each) for each in (*PROJECT["dependencies"], *extras)]


def installed() -> list[str]:
    found = {re.sub(r"[-_.]+", "-", d.name).lower(): d for d in reversed([*distributions()])}
    return [
        "# The versions that the tests ran on. `make constraints` rewrites this file.",
        *(
            # A local label, such as torch's "+cpu", names one platform's build.
            f"{name}=={found[name].version.partition('+')[0]}; {_pythons(found[name])}"
            for name in sorted(found.keys() - {PROJECT["name"], "pip", "setuptools"})
        ),
    ]


def _pythons(package: Distribution) -> str:
    """A marker for the Pythons that this version is held on: none that it refuses."""
    from packaging.specifiers import SpecifierSet

    minors = range(int(PROJECT["requires-python"][4:]), int(NEWEST_PYTHON[2:]) + 1)
    ours = [f"3.{minor}.{patch}" for minor in minors for patch in range(30)]
    limits = [
        f'python_full_version {limit.operator} "{limit.version}"'
        for limit in sorted(SpecifierSet(package.metadata.get("Requires-Python", "")), key=str)
        if not all(python in limit for python in ours)
    ]
    return " and ".join([f'python_version <= "{NEWEST_PYTHON}"', *limits])


if __name__ == "__main__":
    print(*{"lowest": lowest, "installed": installed}[sys.argv[1]](), sep="\n")
