"""A real desk on loopback, and a visitor who fills in its forms without script."""

import threading
import time
from contextlib import contextmanager

import httpx
import lxml.html

from corrigenda.web import create_app
from corrigenda.web.listener import address_of, listen, server_for
from tests.support.scripted import nda, says_yes

A, B = nda("a.txt", "without consent"), nda("b.txt", "at all without consent")
C = nda("c.txt", "save under a court order")
GENERAL = says_yes("without consent", because="without consent mean yes")
"""On A, this is adopted, and it moves question 1 of B from no to yes."""
TOKEN = "a-token-for-these-tests"


@contextmanager
def serving(project, **options):
    app = create_app(project, **options)
    server, listener = server_for(app), listen("127.0.0.1", 0)
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    try:
        yield address_of(listener)
    finally:
        app.state.desk.worker.stop()
        server.should_exit = True


class Page:
    def __init__(self, visitor, response):
        self.visitor, self.status, self.url = visitor, response.status_code, response.url
        self.html = lxml.html.fromstring(response.text)
        self.text = " ".join(self.html.text_content().split())

    def texts(self, xpath):
        found = self.html.xpath(xpath)
        return [x if isinstance(x, str) else " ".join(x.text_content().split()) for x in found]

    def press(self, label, /, within="", **fields):
        path = f"{within}//button[starts-with(normalize-space(), $label)]"
        button = self.html.xpath(path, label=label)[0]
        form = next(button.iterancestors("form"))
        data = {}
        for name, value in form.form_values():
            data.setdefault(name, []).append(value.replace("\n", "\r\n"))
        for radio in form.xpath('.//input[@type="radio"][@checked]'):
            data[radio.name] = radio.get("value")  # lxml turns an empty value into "on".
        if button.get("name"):
            data[button.get("name")] = button.get("value")
        action = button.get("formaction", form.action)
        return Page(self.visitor, self.visitor.post(action, data=data | fields))


class Visitor(httpx.Client):
    def __init__(self, address, **options):
        super().__init__(
            base_url=address,
            follow_redirects=True,
            trust_env=False,
            verify=False,
            timeout=300,
            **options,
        )

    def open(self, path):
        return Page(self, self.get(path))

    def contract(self, contract):
        return self.open(f"/contracts/{contract.id}")

    def preview(self, contract, message):
        return self.contract(contract).press("Preview", '//*[@id="sentence"]', message=message)

    def upload(self, *contracts):
        files = [("file", (contract.name, contract.text.encode())) for contract in contracts]
        return self.post("/api/contracts", files=files)

    def finish(self):
        """Wait for the background reviews."""
        deadline = time.monotonic() + 300
        while (progress := self.get("/api/progress").json())["busy"]:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return progress
