"""The package as users get it. Its dependencies are borrowed from the test environment."""

import json
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv

import pytest

from tests.support.samples import MUTUAL, ROOT


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository, without whatever git ignores."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    copy = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for step in (("init",), ("add", "."), (*author, "commit", "--no-gpg-sign", "-m", "Copy")):
        run("git", *step, cwd=copy)
    return copy


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_outside_the_checkout_it_reviews_an_nda(repository, tmp_path, origin):
    source = f"git+{repository.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, repository)
        [source] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source)
    [packages] = (tmp_path / "env").glob("lib/*/site-packages")
    assert {path.name.partition("-")[0] for path in packages.iterdir()} == {"corrigenda"}

    mounted = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    folders = mounted["package-dir"].values()
    sources = [f for name in folders for f in (repository / name).rglob("*") if f.is_file()]
    shipped = [str(f.relative_to(repository)).removeprefix("app/") for f in sources]
    assert [name for name in shipped if not (packages / "corrigenda" / name).is_file()] == []

    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    home = run(
        python, "-c", "import corrigenda.core; print(corrigenda.core.__file__)", cwd=tmp_path
    )
    assert home.startswith(str(packages))
    review = json.loads(
        run(tmp_path / "env/bin/corrigenda", "review", MUTUAL, "--json", cwd=tmp_path)
    )
    assert (len(review["answers"]), review["answers"][3]["answer"]) == (17, "yes")
