import re
import shlex

from corrigenda import read_playbook
from corrigenda.verifier.support import STAND_IN
from tests.support.samples import ROOT

FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
README = (ROOT / "README.md").read_text("utf-8")


def files(pattern):
    yield from ROOT.glob(pattern)
    for folder in ROOT.glob("[!.]*/"):
        if folder.name != "build" and not (folder / "pyvenv.cfg").exists():
            yield from (path for path in folder.rglob(pattern) if "node_modules" not in path.parts)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def resolves(page, link):
    """Anchors are made from headings as GitHub makes them."""
    target, _, anchor = link.partition("#")
    path = page.parent / target if target else page
    if not (anchor and path.is_file()):
        return path.exists()
    headings = re.findall(r"(?m)^#+ (.*)", prose(path))
    return anchor in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_relative_link_and_anchor_resolves():
    links = [
        (page, link)
        for page in files("*.md")
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page))
    ]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if not resolves(page, link)] == []


def test_every_page_that_the_code_names_exists():
    named = {
        page
        for source in files("*.py")
        for page in re.findall(r"\bdocs/[\w-]+\.md", source.read_text("utf-8"))
    }
    assert named
    assert [page for page in named if not (ROOT / page).is_file()] == []


def test_the_readme_shows_its_playbook_and_what_the_commands_print(cli, tmp_path, monkeypatch):
    def plain(text):
        """The confidence can differ by a point between processors."""
        return " ".join(re.sub(r"\d+% sure", "", text).split())

    blocks = dict(reversed(FENCED.findall(README)))  # The first in each language.
    assert blocks["toml"] == (ROOT / "examples/playbook.toml").read_text("utf-8")
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("COLUMNS", "80")
    steps = re.findall(r"(?m)^\$ corrigenda (.*)\n((?:(?!\$ ).*\n)*)", blocks["console"])
    assert [command.split()[0] for command, _ in steps] == ["init", "review", "redline"]
    folder = tmp_path / "ndas"
    for command, shown in steps:
        result = cli(*(folder if word == "~/ndas" else word for word in shlex.split(command)))
        assert result.code == 0, result.err
        if command.startswith("init"):  # The README's output is the stand-in's.
            assert cli("detector", "--use", STAND_IN, "--project", folder).code == 0
        for part in shown.split("...\n"):
            assert plain(part) in plain(result.out + result.err)


def test_the_example_spreadsheet_is_understood_whole():
    reading = read_playbook((ROOT / "examples/playbook.csv").read_bytes(), "playbook.csv")
    assert [(q.kind, q.accepts, q.severity) for q in reading.playbook.questions] == [
        ("duration", "at most 3 years", "negotiate"),
        ("place", "one of Delaware, New York", "negotiate"),
        ("yes_no", "yes", "negotiate"),
        ("yes_no", "yes, or not mentioned", "negotiate"),
        ("yes_no", "no, or not mentioned", "escalate"),
    ]
