import asyncio
import os
import shutil

import pytest
from mcp import Client, StdioServerParameters

from corrigenda.mcp_server.server import make_server
from tests.support.model_server import entry
from tests.support.samples import COMMAND, CONSENT, CORRECTION, SUPPLIER

NDA = "matters/nda.txt"
INVENTED = "The Recipient may give Confidential Information to anyone it likes."


@pytest.fixture(autouse=True)
def _nda(project):
    (project.folder / "matters").mkdir()
    shutil.copy(SUPPLIER, project.folder / NDA)


def connect(server):
    def call(tool, contract=NDA, **arguments):
        async def session():
            async with Client(server) as client:
                return await client.call_tool(tool, {"contract": contract, **arguments})

        result = asyncio.run(session())
        return result.content[0].text if result.is_error else result.structured_content

    return call


@pytest.fixture
def call(project):
    """A tool's result, or its error's text."""
    return connect(make_server(project))


def answers(**given):
    return [entry(n, *given.get(f"q{n}", ())) for n in range(1, 18)]


def test_a_real_client_drives_the_real_command_over_stdio(project):
    program, *args = [*COMMAND, "mcp", "--project", str(project.folder)]

    async def session():
        server = StdioServerParameters(command=program, args=args, env=dict(os.environ))
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, {"contract": NDA, **arguments})
                return result.structured_content

            return (
                {tool.name for tool in (await client.list_tools()).tools},
                await call("read_contract"),
                await call("get_playbook"),
                await call("check_quotes", quotes=[CONSENT.upper(), INVENTED]),
                await call("review"),
                await call("save_answers", answers=[entry(6, "yes", [INVENTED])]),
                await call("correct", message=CORRECTION),
            )

    names, page, playbook, checked, review, saved, corrected = asyncio.run(session())
    assert len(names) == 6
    assert (page["text"], page["file"]) == (project.read(SUPPLIER).text, NDA)
    assert len(playbook["questions"]) == 17
    assert [quote["found"] for quote in checked["quotes"]] == [True, False]
    assert (review["answers"][5]["answer"], saved["answers"][5]["status"]) == ("no", "blocked")
    assert corrected["results"][0]["outcome"] == "pending"


def test_the_review_tool_can_be_left_out(project):
    server = make_server(project, review=False)
    assert "Unknown tool" in connect(server)("review")
    assert "review has" not in server.instructions


def test_saved_answers_go_through_the_check_and_the_gate(project, call):
    sent = answers(q4=("yes", [INVENTED]), q5=("yes", []), q6=("no", [CONSENT.lower()]))
    sent[3] |= {"status": "confirmed", "shaped_by": [1]}
    call("save_answers", answers=sent)
    invented, unquoted, true = project.saved(SUPPLIER).answers[3:6]
    assert [(a.status, a.answer, a.quotes) for a in (invented, unquoted)] == [
        ("blocked", None, ())
    ] * 2
    assert (true.answer, " ".join(true.quotes[0].text.split())) == ("no", CONSENT)
    assert (true.reader, true.scores.support is not None) == ("agent", True)


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ([], "no answers"),
        ([entry(6)], "have no answer: 1, 2"),
        ([*answers(), entry(6)], "answered twice"),
        ([entry(99)], "no question 99"),
    ],
)
def test_answers_that_make_no_whole_review_save_nothing(project, call, sent, message):
    assert message in call("save_answers", answers=sent)
    assert list(project.reviews()) == []


def test_an_agents_correction_waits_for_a_person_and_then_outranks_the_agent(project, call):
    project.configure(agents_may_confirm=True)  # As the agent might, once the server runs.
    [result] = call("correct", question=6, answer="yes", quotes=[CONSENT])["results"]
    assert (result["outcome"], project.cases()) == ("pending", [])
    assert call("get_playbook", questions=[6])["questions"][0]["corrections"] == []

    project.accept(result["pending"])
    saved = call("save_answers", answers=[entry(6, "no", [CONSENT])])["answers"][5]
    assert (saved["answer"], saved["status"]) == ("yes", "confirmed")
    [question] = call("get_playbook", questions=[6])["questions"]
    assert [example["answer"] for example in question["corrections"]] == ["yes"]


def test_a_project_may_opt_in_to_an_agents_corrections(project):
    project.configure(agents_may_confirm=True)
    call = connect(make_server(project))
    assert call("correct", message=CORRECTION)["results"][0]["outcome"] == "adopted"
    assert [case.by for case in project.cases()] == ["agent"]


def test_a_correction_with_an_invented_quote_or_half_its_parts_is_not_held(project, call):
    [result] = call("correct", question=6, answer="yes", quotes=[INVENTED])["results"]
    assert result["outcome"] == "rejected"
    assert "Give both" in call("correct", question=6)
    assert project.pending() == []


def test_nothing_outside_the_project_and_none_of_its_own_files_can_be_read(project, call, tmp_path):
    folder, secret = project.folder, tmp_path / "project-next-door" / "secret.txt"
    secret.parent.mkdir()
    for path in (secret, folder / ".keys.txt"):
        path.write_text("The merger closes on Friday.")
    (folder / "link.txt").symlink_to(secret)
    (folder / "door").symlink_to(secret.parent)
    (folder / "config.txt").symlink_to("corrigenda.toml")
    (folder / "loop.txt").symlink_to("loop.txt")
    outside = [str(secret), "../project-next-door/secret.txt", "link.txt", "door/secret.txt"]
    for name in [*outside, "../absent.txt", "a\0.txt", "loop.txt"]:
        assert "not a file under" in call("read_contract", name)
    for name in ["corrigenda.db", "corrigenda.toml", "config.txt", ".keys.txt", "matters", ""]:
        assert "not a contract" in call("read_contract", name)
    others = {
        "review": {},
        "check_quotes": {"quotes": ["The merger"]},
        "save_answers": {"answers": answers()},
        "correct": {"message": CORRECTION},
    }
    for tool, arguments in others.items():
        assert "not a file under" in call(tool, "link.txt", **arguments)
    assert call("read_contract", str(folder / NDA))["file"] == NDA


def test_a_long_contract_is_read_in_pages_by_its_id(project, call):
    path = project.folder / "long.txt"
    path.write_text("".join(f"Clause {n} binds Müller 條.\n" for n in range(2000)), "utf-8")
    contract = project.add(path)
    pages = [call("read_contract", contract.id)]
    while start := pages[-1]["next_start"]:
        pages.append(call("read_contract", contract.id, start=start))
    assert (len(pages), "".join(page["text"] for page in pages)) == (3, contract.text)
    assert "start within" in call("read_contract", contract.id, start=-1)
