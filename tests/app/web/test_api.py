import json
import re

from corrigenda import Correction
from tests.app.web.desk import GENERAL, A, B, C
from tests.support.samples import ROOT
from tests.support.scripted import nda, sharing

CORRECT = f"/api/contracts/{A.id}/corrections"


def test_the_whole_loop(scripted, visitor):
    def answer(contract):
        found = visitor.get(f"/api/contracts/{contract.id}").json()["answers"][0]
        return found["answer"], found["outdated"]

    uploaded = visitor.upload(C)
    assert uploaded.status_code == 202
    assert uploaded.json() == [{"file": "c.txt", "contract": C.id, "known_as": None}]
    visitor.finish()
    assert visitor.get(f"/api/contracts/{C.id}/text").json()["text"] == C.text

    preview = visitor.post(CORRECT, json={"message": GENERAL, "dry_run": True}).json()
    assert (preview["saved"], preview["results"][0]["moves"][0]["contract"]) == (False, B.id)
    saved = visitor.post(CORRECT, json={"message": GENERAL, "preview": preview["preview"]}).json()
    assert (saved["saved"], answer(B)) == (True, ("no", True))
    assert list(visitor.get("/api/workflow").json()["learned"]) == ["1"]
    outdated = visitor.get("/api/contracts?mark=outdated").json()
    assert [row["file"] for row in outdated["items"]] == ["c.txt", "b.txt"]
    visitor.post("/api/refresh")
    visitor.finish()
    assert answer(B) == ("yes", False)

    change = visitor.get("/api/changes").json()[-1]["change"]
    assert visitor.post(f"/api/changes/{change}/undo").json()["moves"][-1]["after"] == "no"
    visitor.post(f"/api/contracts/{C.id}/approvals", json={"questions": [2]})
    assert [stage["checked"] for stage in visitor.get("/api/trajectory").json()] == [1]
    visitor.delete(f"/api/contracts/{C.id}/confirmations/2")
    assert scripted.cases() == []
    exported = visitor.get("/api/export/json").json()
    assert exported == [review.model_dump(mode="json") for review in scripted.reviews()]


def test_a_preview_vouches_only_for_its_own_correction_and_result(scripted, visitor):
    body = {"question": "sharing", "answer": "yes", "quotes": [sharing("without consent")]}
    seen = visitor.post(CORRECT, json=body | {"dry_run": True}).json()["preview"]
    assert visitor.post(CORRECT, json={"message": GENERAL, "preview": seen}).status_code == 409
    scripted.approve(nda("twin", "without consent"), [1])
    stale = visitor.post(CORRECT, json=body | {"preview": seen})
    assert (stale.status_code, stale.json()["results"][0]["outcome"]) == (409, "conflict")
    assert visitor.post(CORRECT, json=body | {"preview": stale.json()["preview"]}).json()["saved"]
    [conflict] = visitor.get("/api/conflicts").json()
    visitor.post(f"/api/conflicts/{conflict['new']['case']}/resolve", json={"keep": "new"})
    assert scripted.answer(nda("new", "without consent"))[0].answer == "yes"


def test_pending_corrections_are_accepted_or_dismissed(scripted, visitor):
    scripted.correct(A, GENERAL, pending=True)
    scripted.correct(B, Correction(question=2, answer="no"), pending=True)
    first, second = (held["id"] for held in visitor.get("/api/pending").json())
    assert visitor.post(f"/api/pending/{first}/accept?by=partner", json={}).json()["saved"]
    assert visitor.delete(f"/api/pending/{second}").status_code == 204
    assert ([case.by for case in scripted.cases()], scripted.pending()) == (["partner"], [])


def test_a_playbook_edit_must_name_the_version_that_it_read(scripted, visitor):
    read = visitor.get("/api/playbook").json()
    read["playbook"]["questions"][0]["prefer"] = "yes"
    assert visitor.put("/api/playbook", json=read).json()["version"] != read["version"]
    read["playbook"]["questions"][0]["prefer"] = "no"
    assert visitor.put("/api/playbook", json=read).status_code == 409
    assert scripted.playbook.question(1).prefer == "yes"


def test_bad_requests_get_one_line_and_change_nothing(scripted, visitor):
    playbook = visitor.get("/api/playbook").json()
    playbook["playbook"]["name"] = "\ud800"
    for method, path, body, status, words in [
        ("POST", CORRECT, {"message": GENERAL, "dryrun": True}, 422, "dryrun"),
        ("POST", CORRECT, {"message": GENERAL, "answer": "no"}, 422, "either a message"),
        ("POST", CORRECT, {"question": 1, "answer": "maybe"}, 422, "answer"),
        ("POST", CORRECT, {"question": 9, "answer": "no"}, 400, "no question 9"),
        (
            "POST",
            CORRECT,
            {"question": 1, "answer": "yes", "quotes": ["So."], "starts": [-(9**30)]},
            400,
            "not in",
        ),
        ("POST", CORRECT, {"message": "\ud800"}, 422, "message"),
        ("PUT", "/api/playbook", playbook, 400, "Unicode"),
        ("POST", "/api/contracts", {}, 400, "multipart"),
        ("POST", f"/api/changes/{9**30}/undo", None, 400, "No correction made"),
        ("DELETE", f"/api/contracts/{A.id}/confirmations/1", None, 400, "Nobody has confirmed"),
        ("GET", "/api/contracts/0123", None, 404, "no contract 0123"),
        ("GET", "/api/contracts?page=0", None, 422, "page"),
        ("GET", "/api/export/pdf", None, 422, "xlsx"),
    ]:
        headers = {"Content-Type": "application/json"}
        response = visitor.request(method, path, content=json.dumps(body), headers=headers)
        assert (response.status_code, words in response.json()["error"]) == (status, True), words
    assert (scripted.cases(withdrawn=True), len(scripted.log())) == ([], 1)


def test_openapi_describes_every_route_and_keeps_those_published(visitor):
    paths = visitor.get("/openapi.json").json()["paths"]
    operations = {f"{m.upper()} {p}": each for p, ms in paths.items() for m, each in ms.items()}
    assert all(operation["description"] for operation in operations.values())
    manual = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert set(operations) == set(re.findall(r"(?m)^[A-Z]+ /api/\S+$", manual))
