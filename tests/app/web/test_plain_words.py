"""The desk never shows pydantic's words, or advice that needs a terminal."""

import ast
import re
from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import expect

from corrigenda.core.errors import ASK, ModelError
from tests.app.web.desk import GENERAL, A, C, Page, serving

ROOT = Path(__file__).parents[3]
BELOW_THE_DESK = ("core", "memory", "method", "project", "readers", "verifier", "workflows")
TERMINAL = re.compile(
    r"`corrigenda |[ (]--[a-z]{3}|pip install|chmod |\[openai\]"
    r"|\b(?:OPENAI|CORRIGENDA|SSL|HTTPS?|HF)_[A-Z_]+\b.* | .*\b(?:OPENAI|CORRIGENDA|SSL|HF)_[A-Z]"
)
NEVER_AT_THE_DESK = {
    "project/config.py": "the comments of a new config",
    "project/correction_report.py": "`message`, beside `at_desk`",
    "project/corrections.py": "the reply to an agent",
    "project/doctor.py": "a command's report",
    "project/extractor.py": "for a path, which the desk never gives",
    "project/queue": "the command line's queue",
    "readers/openai/address.py": "part of a hint",
}
PYDANTIC = re.compile(
    r"Input should|should (have|match)|Field required|Extra inputs|unable to parse|Value error"
    r"|valid (integer|string|boolean|list|tuple|dictionary)|constrained-|function-|JSON decode"
    r"|Method Not Allowed|Something went wrong|`corrigenda|cannot be used\.$"
)


def sources(*folders):
    for path in sorted(path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        yield path.relative_to(ROOT).as_posix(), ast.parse(path.read_text("utf-8"))


def said(node):
    """The strings that may be shown: all but docstrings, hints, and what goes to the log."""
    match node:
        case ast.Expr(ast.Constant()) | ast.keyword("hint") | ast.Assign([ast.Name("hint")]):
            return
        case ast.Assign([ast.Name("UNTESTED" | "RETRY")]):
            return
        case ast.Call(ast.Attribute(attr="warning" | "info")):
            return
        case ast.Constant(str(text)):
            yield node.lineno, text
    for child in ast.iter_child_nodes(node):
        yield from said(child)


def test_advice_that_needs_a_terminal_is_given_only_as_a_hint():
    assert [
        f"{name}:{line}: {text}"
        for name, tree in sources(*BELOW_THE_DESK)
        if not name.startswith(tuple(NEVER_AT_THE_DESK))
        for line, text in said(tree)
        if TERMINAL.search(text)
    ] == []


def test_the_desk_never_shows_an_error_with_its_hint():
    assert [
        f"{name}:{node.lineno}"
        for name, tree in sources("app/web")
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node) == "str(error)"
    ] == []


@pytest.fixture
def firm(quick):
    quick.review(A)
    return quick


def test_a_failing_model_is_explained_to_her_and_its_remedy_to_the_log(firm, page, caplog):
    def refuse(*_):
        raise ModelError("The server refused the key", hint="check OPENAI_API_KEY.")

    firm.workspace.engine.own_reader.read = refuse
    with serving(firm) as address:
        page.goto(address)
        file = {"name": C.name, "mimeType": "text/plain", "buffer": C.text.encode()}
        page.locator("[type=file]").first.set_input_files(file)
        expect(page.locator("main")).to_contain_text(f"The server refused the key. {ASK}")
        page.goto(f"{address.rstrip('/')}/contracts/{A.id}")
        page.keyboard.press("t")
        page.get_by_label("One correction a line").fill(GENERAL)
        for button in ("Preview", "Save the answer"):
            caplog.clear()
            page.get_by_role("button", name=button).click()
            expect(page.locator("main")).to_contain_text(f"the key. {ASK} A refresh will try")
            page.wait_for_load_state()
        expect(page.locator("[role=status] button", has_text="Refresh").first).to_be_visible()
        assert not TERMINAL.search(page.locator("main").inner_text())
    assert "The server refused the key; check OPENAI_API_KEY." in caplog.text
    assert "Run `corrigenda refresh`" in firm.correct(A, GENERAL)[0].message


def test_a_try_that_sends_her_to_the_log_writes_the_remedy_there(firm, serve, caplog):
    def refuse(*_):
        raise ModelError("The server refused the key", hint="check OPENAI_API_KEY.")

    firm.workspace.engine.own_reader.read = refuse
    page = serve(firm).open("/playbook")
    tried = page.press("Try it", '//*[@id="new-question"]', statement="Copies are returned.")
    assert f"The server refused the key. {ASK}" in tried.text
    assert "The server refused the key; check OPENAI_API_KEY." in caplog.text


BAD = ("-1", "9" * 30, "é" * 300)
QUERIES = (
    *(f"/?{name}=" for name in ("page", "size", "question", "answer", "mark", "sort", "name")),
    *("/queue?page=", "/learned?page=", "{}?q=", "{}/retract?question=", "{}/changes?revises="),
)
ACTIONS = (
    "/changes/{}/undo",
    "/retractions/{}/undo",
    "/conflicts/{}/resolve",
    "/pending/{}/accept",
)


def complaint(visitor, response):
    if response.status_code < 400:
        return ""
    if "json" in response.headers["content-type"]:
        return response.json()["error"]
    return " ".join(Page(visitor, response).texts("//*[@role='alert']"))


def test_a_bad_value_anywhere_in_the_api_is_refused_in_plain_words(firm, serve):
    visitor, complaints = serve(firm), set()

    def send(method, path, number="1", **request):
        address = re.sub(r"{\w+}", number, path.replace("/contracts/{id}", f"/contracts/{A.id}"))
        complaints.add(complaint(visitor, visitor.request(method, address, **request)))

    described = visitor.get("/openapi.json").json()
    del described["paths"]["/api/contracts/{id}"]["delete"]
    for path, methods in described["paths"].items():
        for method, operation in methods.items():
            for each, bad in product(operation.get("parameters", ()), BAD):
                if each["in"] == "path" and not path.endswith("/contracts/{id}"):
                    send(method, path, bad)
                elif each["name"] != "by" or len(bad) > 80:
                    send(method, path, params={each["name"]: bad})
            if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
                model = described["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]
                for wrong in (*({name: [{}]} for name in model["properties"]), [], {"other": 1}):
                    send(method, path, json=wrong)
                send(method, path, content="{", headers={"content-type": "application/json"})
    assert {"“page” must be a whole number.", "The request is not valid JSON."} <= complaints
    assert sorted(filter(PYDANTIC.search, complaints)) == []


def test_a_bad_value_in_any_form_or_address_is_refused_in_plain_words(firm, serve):
    visitor, contract = serve(firm), f"/contracts/{A.id}"
    responses, tried = [visitor.get(f"{contract}/approve")], set()
    for query, bad in product(QUERIES, BAD):
        responses.append(visitor.get(query.format(contract) + bad))
    for path in (contract, "/playbook"):
        for form in visitor.open(path).html.xpath("//main//form[@method='post']"):
            fields = dict(form.form_values())
            for name in sorted(set(form.xpath(".//@name")) - {"csrf"}):
                if (form.action, name) not in tried:
                    tried.add((form.action, name))
                    responses.append(visitor.post(form.action, data=fields | {name: BAD[-1]}))
    for path, bad in product(ACTIONS, BAD):
        responses.append(visitor.post(path.format(bad), data=fields | {"keep": "new"}))
    complaints = {complaint(visitor, response) for response in responses}
    assert '“answer” must be "yes", "no" or "not mentioned".' in complaints
    assert sorted(filter(PYDANTIC.search, complaints)) == []
