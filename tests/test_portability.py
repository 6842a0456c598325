"""What can be known of other machines from the source alone."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import PureWindowsPath

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.samples import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PACKAGE = list(SETTINGS["tool"]["setuptools"]["package-dir"].values())
EXTRAS = SETTINGS["project"]["optional-dependencies"]
FOR_USERS = [*map(Requirement, SETTINGS["project"]["dependencies"] + EXTRAS["queue"])]
EVERY = [*FOR_USERS, *(Requirement(each) for extra in EXTRAS.values() for each in extra)]
OURS = {"corrigenda", "tests", "benchmarks", "training"}


def nodes(words, *folders):
    """Those of the files in which the words occur."""
    for path in sorted(path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        if re.search(words, source := path.read_bytes()):
            yield from ((path.relative_to(ROOT), node) for node in ast.walk(ast.parse(source)))


def uses_the_locale(call):
    """Whether a call reads or writes text in whatever encoding the machine prefers."""
    name, options = ast.unparse(call.func), {k.arg: ast.unparse(k.value) for k in call.keywords}
    method, given = name.rpartition(".")[2], [ast.unparse(each) for each in call.args]
    is_path = re.search(r"(?i)path|\bfile|_file|/|^p[.]", name)
    if "encoding" in options:
        return False
    if method in ("read_text", "write_text", "TextIOWrapper"):
        return len(given) == (method != "read_text")
    if method in ("open", "fdopen") or method.endswith("TemporaryFile"):
        modes = [m for m in (*given, options.get("mode", "")) if re.fullmatch("'[rwaxbt+]+'", m)]
        if modes:  # A zip's members, which are opened by name, are bytes.
            by_name = method == "open" and name != "open" and given[:1] not in ([], modes[:1])
            return "b" not in modes[0] and not by_name
        return name in ("open", "os.fdopen") or (method == "open" and not given and is_path)
    return name.startswith("subprocess.") and "True" in map(
        options.get, ("text", "universal_newlines")
    )


@pytest.mark.parametrize(
    ("code", "faulty"),
    [
        *((c, True) for c in ("p.read_text()", "p.write_text(t)", "open(p)", "p.open('a')")),
        *((c, True) for c in ("p.open()", "os.fdopen(1, 'w')", "subprocess.run(c, text=True)")),
        *((c, False) for c in ("p.read_text('utf-8')", "p.open('rb')", "zip.open(name, 'w')")),
    ],
)
def test_the_check_of_encodings_knows_a_fault(code, faulty):
    assert bool(uses_the_locale(ast.parse(code).body[0].value)) == faulty


def test_every_text_file_is_opened_with_an_encoding():
    everything = nodes(
        rb"_text\(|open\(|TextIO|TemporaryFile|subprocess",
        *PACKAGE,
        "examples",
        "training",
        "benchmarks",
        ".ci",
    )
    calls = [(path, node) for path, node in everything if isinstance(node, ast.Call)]
    assert [f"{path}:{call.lineno}" for path, call in calls if uses_the_locale(call)] == []


@pytest.mark.parametrize(
    ("folders", "declared"), [(PACKAGE, FOR_USERS), (["tests", "training"], EVERY)]
)
def test_every_package_that_is_imported_is_declared(folders, declared):
    imported = set()
    for _, node in nodes(b"import", *folders):
        if isinstance(node, ast.Import):
            imported |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported.add(node.module.partition(".")[0])
    names, homes = {canonicalize_name(each.name) for each in declared}, packages_distributions()
    assert [
        module
        for module in sorted(imported - OURS - sys.stdlib_module_names)
        if names.isdisjoint(map(canonicalize_name, homes.get(module, [module])))
    ] == []


def test_every_dependency_has_a_lower_bound_and_a_tested_version_above_it():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()[1:]
    tested = dict(re.fullmatch(r"([a-z\d-]+)==([\w.]+); python.*", line).groups() for line in lines)
    for each in EVERY:
        assert [limit.operator for limit in each.specifier] == [">="], each
        assert tested.get(canonicalize_name(each.name), "0") in each.specifier, "make constraints"


def test_every_file_can_be_checked_out_on_windows_and_macos():
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT).decode().split("\0")[:-1]
    assert len({name.casefold() for name in names}) == len(names)
    refused = re.compile(r'(?i)[<>:"|?*\\]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)')
    assert [n for n in names if any(map(refused.search, PureWindowsPath(n).parts))] == []


@pytest.mark.parametrize(
    ("system", "python", "scripts"), [("Windows_NT", "python", "Scripts"), ("", "python3", "bin")]
)
def test_make_finds_the_environments_programs(system, python, scripts, monkeypatch):
    for inherited in ("MAKEFLAGS", "PYTHON", "CONSTRAINTS"):
        monkeypatch.delenv(inherited, raising=False)
    command = ["make", "--dry-run", "demo", "VENV=absent", f"OS={system}"]
    recipe = subprocess.check_output(command, cwd=ROOT).decode()
    assert f"\n{python} -m venv absent" in recipe and "--constraint constraints.txt" in recipe
    assert set(re.findall(r"absent/(\w+)/", recipe)) == {scripts}
