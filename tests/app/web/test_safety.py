import re
import signal
import socket
import subprocess
import tempfile

import pytest
from fastapi.routing import iter_route_contexts

from corrigenda import Contract, Correction, CorrigendaError
from corrigenda.project.accounts import door
from corrigenda.web import create_app
from tests.app.web.desk import GENERAL, TOKEN, A, B, Visitor
from tests.support.samples import COMMAND
from tests.support.scripted import PLAYBOOK

PAGES = ["/", "/queue", "/decisions", "/learned", "/playbook", "/check", "/api"]
PAGES += [f"/contracts/{A.id}", f"/contracts/{A.id}/forget"]


def test_only_loopback_names_are_answered(visitor):
    def status(**headers):
        return visitor.get("/api/contracts", headers=headers).status_code

    assert [status(Host=host) for host in ("localhost:1", "127.0.0.1", "[::1]:80")] == [200] * 3
    for host in ("desk.example", "localhost.desk.example", "127.0.0.1.desk.example:80", ""):
        assert status(Host=host) == 403
    assert status(**{"X-Forwarded-For": "192.0.2.7"}) == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_write(scripted, visitor, headers):
    path = f"/api/contracts/{A.id}/approvals"
    assert visitor.post(path, json={"flagged": True}, headers=headers).status_code == 403
    assert scripted.cases() == []
    own = {"Origin": str(visitor.base_url).rstrip("/"), "Sec-Fetch-Site": "same-origin"}
    assert len(visitor.post(path, json={"flagged": True}, headers=own).json()) == 2


def test_every_form_needs_its_browsers_csrf_token(scripted, visitor, partner):
    from corrigenda.web import pages

    theirs = partner.open("/").texts('//input[@name="csrf"]/@value')[0]
    visitor.open("/")
    paths = [r.path for r in iter_route_contexts(pages.router.routes) if "POST" in r.methods]
    assert len(paths) >= 35
    for path in paths:
        for data in ({}, {"csrf": theirs}):
            files = {"file": ("nda.txt", b"An agreement.")}
            assert (
                visitor.post(re.sub("{.*?}", "1", path), data=data, files=files).status_code == 403
            )
    assert len(scripted.grid()) == 2


def test_a_token_guards_every_page_and_route(scripted, serve):
    visitor = serve(scripted, token=TOKEN)
    for path in PAGES:
        page = visitor.open(path)
        assert (page.url.path, "a.txt" in page.text) == ("/sign-in", False)
    described = visitor.get("/openapi.json", headers={"Authorization": f"Bearer {TOKEN}"}).json()
    for path, methods in [*described["paths"].items(), ("/openapi.json", ["get"])]:
        for method in methods:
            wrong = {"Authorization": f"Bearer {TOKEN[:-1]}"}
            assert visitor.request(method, path, headers=wrong).status_code == 401


def test_signing_in_leads_back_and_names_the_reviewer(scripted, serve, monkeypatch):
    visitor = serve(scripted, token=TOKEN)
    refused = visitor.contract(A).press("Sign in", name="Avocat associé", token="é" * 20)
    assert refused.status == 401
    page = refused.press("Sign in", token=TOKEN)
    assert page.url.path == f"/contracts/{A.id}"
    assert TOKEN not in "".join(visitor.cookies.values())
    page.press("Approve", '//*[@id="q1"]')
    assert [case.by for case in scripted.cases()] == ["Avocat associé"]
    assert page.press("Sign out").url.path == visitor.open("/").url.path == "/sign-in"

    monkeypatch.setattr(door, "SESSION_SECONDS", -1)
    assert visitor.open("/").press("Sign in", token=TOKEN).url.path == "/sign-in"
    assert visitor.get("/api/contracts").status_code == 401


def test_a_shared_api_wants_the_reviewers_name(scripted, serve):
    visitor = serve(scripted, token=TOKEN)
    visitor.headers.update({"Authorization": f"Bearer {TOKEN}", "Host": "desk.example"})
    path = f"/api/contracts/{A.id}/corrections"
    assert "give your name" in visitor.post(path, json={"message": GENERAL}).json()["error"]
    assert visitor.post(f"{path}?by=partner", json={"message": GENERAL}).json()["saved"]
    assert [case.by for case in scripted.cases()] == ["partner"]


def test_a_form_never_leads_to_another_site(visitor):
    visitor.follow_redirects = False
    csrf = visitor.open("/").texts('//input[@name="csrf"]/@value')[0]
    for back in (
        "//other.example",
        "/\\other.example",
        "https://other.example",
        "/\t/other.example",
    ):
        assert (
            visitor.post("/reviewer", data={"csrf": csrf, "back": back}).headers["location"] == "/"
        )


def test_uploads_are_limited_even_without_a_declared_length(scripted, serve):
    visitor = serve(scripted, max_upload_mb=1)
    refused = visitor.upload(Contract(name="big.txt", text="word " * 250_000))
    assert (refused.status_code, "1 MB at most" in refused.json()["error"]) == (413, True)
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="big.txt"\r\n\r\n'
    chunks = iter([head, *[b"word " * 50_000] * 5, b"\r\n--x--\r\n"])
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    assert visitor.post("/api/contracts", content=chunks, headers=headers).status_code == 413
    assert visitor.post("/api/score", json={"question": "x" * 2**20}).status_code == 413
    assert len(scripted.grid()) == 2


def test_an_upload_is_never_spooled_and_forgetting_leaves_nothing(scripted, visitor, monkeypatch):
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda _: pytest.fail("spooled"))
    html = f"<html><!-- {'padding ' * 200_000} --><p>Zephyrine terms.</p></html>"
    [taken] = visitor.upload(Contract(name="secret.html", text=html)).json()

    def on_disk():
        return any(b"Zephyrine" in path.read_bytes() for path in scripted.folder.iterdir())

    assert on_disk()
    page = visitor.open(f"/contracts/{taken['contract']}/forget").press("Erase it")
    visitor.finish()
    assert ("secret" in page.text, on_disk(), len(scripted.grid())) == (False, False, 2)


def test_no_request_can_name_a_file_on_the_server(scripted, visitor, tmp_path, monkeypatch):
    (tmp_path / "private.txt").write_text("The Recipient may copy it.")
    monkeypatch.chdir(tmp_path)
    assert visitor.get("/api/contracts/private.txt/text").status_code == 404
    assert visitor.post("/api/refresh?contract=private.txt").status_code == 404
    assert visitor.get("/api/export/json?contract=private.txt").status_code == 404
    filed = Contract(name="/clients/merger/nda.txt", text="The Recipient may copy it all.")
    scripted.review(filed)
    for page in (visitor.open("/"), visitor.contract(filed), visitor.preview(filed, GENERAL)):
        assert ("nda.txt" in page.text, "clients" in page.text) == (True, False)


def test_peoples_words_stay_text_on_every_page(scripted, visitor):
    markup = "\"'><blink onx=1>{{ 7*7 }}"
    sharing, copies = PLAYBOOK.questions
    sharing = sharing.model_copy(update={"title": markup, "yes": f"</textarea>{markup}"})
    scripted.set_playbook(PLAYBOOK.model_copy(update={"questions": (sharing, copies)}))
    quote = f"The Recipient shall not {markup} disclose it."
    contract = Contract(name=markup, text=f"{markup}\n{quote}")
    correction = Correction(question=1, answer="yes", quotes=(quote,), because=markup)
    scripted.correct(contract, correction, by=markup)
    scripted.correct(contract, correction, by=markup, pending=True)
    visitor.open("/").press("Save name", name=markup)
    pages = [
        *map(visitor.open, PAGES),
        visitor.contract(contract),
        visitor.preview(contract, markup),
    ]
    pages += [visitor.open(f"/?name={markup}"), visitor.open(f"/contracts/{markup}")]
    for page in pages:
        assert markup in page.text
        assert not page.html.xpath("//blink | //*[@onx]")


def test_pages_load_nothing_from_elsewhere_and_say_what_ran(scripted, visitor):
    for path in PAGES:
        response, page = visitor.get(path), visitor.open(path)
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert response.headers["cache-control"] == "no-store"
        for source in page.texts("//@src | //link/@href"):
            assert source.startswith("/static/") and visitor.get(source).status_code == 200
        assert f"Reader keywords · Support model {scripted.config.support_model}" in page.text
        assert "not a lawyer’s approval" in page.text


def test_a_broken_playbook_is_one_clear_line(scripted, visitor):
    (scripted.folder / "playbook.toml").write_text("[[question")
    page = visitor.contract(B)
    assert (page.status, "is not valid TOML" in page.text) == (400, True)


def test_serve_refuses_a_public_address_without_a_good_token(cli, project, monkeypatch):
    monkeypatch.delenv("CORRIGENDA_TOKEN", raising=False)
    for arguments in (["--host", "0.0.0.0"], ["--host", ""], ["--token", "short"]):
        result = cli("serve", *arguments)
        assert (result.code, "token" in result.err) == (2, True)
    with pytest.raises(CorrigendaError, match="16 characters"):
        create_app(project, token="")


def test_serve_names_a_busy_port(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert (result.code, "Choose another --port" in result.err) == (1, True)


def test_serve_makes_a_project_and_stops_cleanly(tmp_path):
    command = [*COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with Visitor(address) as visitor:
                assert "0 contracts against 17 questions" in visitor.open("/").text
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0
    assert (tmp_path / "corrigenda.toml").exists()
    assert not (tmp_path / "corrigenda.db-wal").exists()
