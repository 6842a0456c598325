"""`codex-method`: Codex answers and passes corrections on; our MCP server checks and learns."""

import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

from corrigenda.core.answers import Usage
from corrigenda.core.contract import Contract
from corrigenda.core.meter import record_usage
from corrigenda.eval.trajectory.agent import Arm, Feedback, Response
from corrigenda.eval.trajectory.arms import brief, metered
from corrigenda.eval.trajectory.arms.codex_cli import (
    TURN_SECONDS,
    CodexChat,
    check_codex,
    passed_on,
)
from corrigenda.eval.trajectory.arms.method import Projects, response_of
from corrigenda.eval.trajectory.render import render
from corrigenda.readers.openai.failures import BadReplyError


class CodexMethodAgent:
    """Codex works in an empty, read-only folder, so the server is its only memory."""

    def __init__(self, memory: Path, *, projects: Projects) -> None:
        self._settings, self._playbook = projects.settings, projects.sample.playbook
        self._project = projects.open(memory, "openai")
        self._project.configure(agents_may_confirm=True)
        self._ledger = memory.with_name("usage.jsonl")
        serve = ["mcp", "--no-review", "--project", str(memory)]
        server = {
            "command": sys.executable,
            "args": ["-P", "-m", metered.__name__, str(self._ledger), *serve],
            "env": {"HOME": str(Path.home())},
            "env_vars": ["OPENAI_API_KEY", *passed_on()],
            "required": True,
            "startup_timeout_sec": 300,
            "tool_timeout_sec": TURN_SECONDS,
            "default_tools_approval_mode": "approve",
        }
        folder, home = memory.with_name("desk"), memory.with_name("home")
        self._chat = CodexChat(
            self._settings, folder, home, writable=False, servers={"corrigenda": server}
        )

    def answer(self, contract: Contract) -> list[Response]:
        """What Codex saved is what the lawyer gets, whatever it says in the chat."""
        self._project.add(contract)
        saving = render("saving", contract=contract)
        prompt = f"{brief.task(contract, self._playbook)}\n{saving}\n{brief.REMEMBER}"
        for _ in range(1 + self._settings.openai.retries):
            self._chat.say(prompt)
            if self._project.is_reviewed(contract):
                break
            prompt = f"No answers have been saved yet.\n{saving}"
        else:
            raise BadReplyError("Codex saved no answers.")
        responses = map(response_of, self._project.saved(contract).answers)
        return [r.model_copy(update={"refused": tuple(self._tried(r.question))}) for r in responses]

    def learn(self, contract: Contract, feedback: Feedback) -> Mapping[int, str]:
        # No agent may approve its own answers, so the lawyer does that herself.
        if feedback.approved:
            self._project.approve(contract, feedback.approved, by="lawyer")
        self._chat.say(feedback.message)
        cases = [case for case in self._project.cases() if case.contract == contract.id]
        outcomes = {case.question: case.outcome or "not tested" for case in cases}
        numbers = [int(correction.question) for correction in feedback.corrections]
        return {number: outcomes.get(number, "not passed on") for number in numbers}

    def close(self) -> None:
        self._project.close()
        for line in self._ledger.read_bytes().splitlines() if self._ledger.exists() else ():
            record_usage(Usage.model_validate_json(line))

    def _tried(self, question: int) -> Iterator[str]:
        """The quotes in every call to save, refused calls too. The scorer keeps the false ones."""
        for item in self._chat.items:
            if item["type"] == "mcp_tool_call" and item.get("tool") == "save_answers":
                for reading in brief.readings_in(item.get("arguments")):
                    if reading.question == question and reading.answer != "not mentioned":
                        yield from reading.quotes or [""]


def codex_method_arm(projects: Projects) -> Arm:
    settings = projects.settings
    return Arm(
        name="codex-method",
        about="The Codex CLI, saving its answers and corrections through Corrigenda's MCP server.",
        start=partial(CodexMethodAgent, projects=projects),
        model=settings.openai.model,
        samples=True,
        versions=check_codex(settings, projects.scratch) | projects.versions("openai"),
        warnings=(*projects.warnings(), *brief.effort_warning(settings)),
    )
