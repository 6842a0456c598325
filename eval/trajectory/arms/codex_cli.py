"""Driving the real Codex CLI: one chat, in a fresh home, able to read only its own folder."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import tomlkit

from corrigenda.core.answers import Usage
from corrigenda.core.errors import CorrigendaError, ModelError
from corrigenda.core.meter import record_usage
from corrigenda.eval.trajectory.arms import brief
from corrigenda.eval.trajectory.journal import erase, without_key
from corrigenda.eval.trajectory.render import render
from corrigenda.eval.trajectory.settings import Settings
from corrigenda.project.process_groups import OWN_GROUP, kill_group
from corrigenda.readers.openai.address import is_loopback

TURN_SECONDS = 3600
PASSED_ON = (
    "PATH",
    "LANG",
    "LC_",
    "OPENAI_BASE_URL",
    "HF_",
    "XDG_CACHE_HOME",
    "SSL_CERT_",
    "PYTHONPATH",
    "SYSTEMROOT",  # Without it, no program on Windows can open a socket.
)
"""Prefixes of the variables that Codex and our server get. Its shell sees none but PATH."""
NO_PROXY = ("NO_PROXY", "no_proxy")
LOOPBACK = ("localhost", "127.0.0.1", "127.0.0.0/8", "::1")
Event = dict[str, Any]


class CodexChat:
    def __init__(
        self,
        settings: Settings,
        folder: Path,
        home: Path,
        *,
        writable: bool = True,
        servers: Mapping[str, object] | None = None,
    ) -> None:
        self._program, self._folder, self._home = _find(settings.codex), folder, home
        self._thread: str | None = None
        self._usage = Usage()
        self.items: list[Event] = []
        """All that Codex has done in this chat."""
        api, access = settings.openai, "write" if writable else "read"
        self._unproxied = unproxied(api.endpoint())
        config = tomlkit.parse(render("codex_config"))
        config.update(model=api.model, mcp_servers=servers or {})
        if api.reasoning_effort:
            config["model_reasoning_effort"] = api.reasoning_effort
        provider = {
            "name": "configured",
            "base_url": api.endpoint(),
            "wire_api": "responses",
            "env_key": "OPENAI_API_KEY",
            "request_max_retries": api.retries,
            "stream_max_retries": api.retries,
        }
        readable = {":minimal": "read", str(_installed_in(self._program)): "read"}
        config["model_providers"] = {"configured": provider}
        config["permissions"] = {
            "arm": {"filesystem": readable | {":workspace_roots": {".": access}}}
        }
        for made in (folder, home):
            made.mkdir(parents=True, exist_ok=True)
        (home / "config.toml").write_text(tomlkit.dumps(config), "utf-8")

    def say(self, prompt: str, schema: Mapping[str, object] | None = None) -> str:
        """One turn, and Codex's last message in it."""
        command = ["exec", "--json", "--skip-git-repo-check", "-C", str(self._folder)]
        if schema:
            (self._home / "schema.json").write_text(json.dumps(schema), "utf-8")
            command += ["--output-schema", str(self._home / "schema.json")]
        done = self.run(
            [*command, *(["resume", self._thread] if self._thread else []), "-"], prompt
        )
        events = _events(done.stdout)
        by_type = {event.get("type"): event for event in events}
        items = [event["item"] for event in events if event.get("type") == "item.completed"]
        self.items += items
        if "turn.completed" not in by_type:
            failure = by_type.get("turn.failed", {}).get("error", {}).get("message")
            raise ModelError(f"Codex failed: {_excerpt(failure or done.stderr)}.")
        self._count(by_type["turn.completed"].get("usage", {}))
        thread = by_type.get("thread.started", {}).get("thread_id")
        if not thread or thread != (self._thread or thread):
            raise ModelError("Codex began a new chat instead of resuming; try another version.")
        self._thread = thread
        return next((i["text"] for i in reversed(items) if i["type"] == "agent_message"), "")

    def run(self, arguments: Sequence[str], prompt: str = "") -> subprocess.CompletedProcess[str]:
        key = os.environ.get("OPENAI_API_KEY", "").strip() or "none"
        home = {"HOME": str(self._home), "CODEX_HOME": str(self._home), "OPENAI_API_KEY": key}
        with subprocess.Popen(
            [str(self._program), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self._folder,
            env={name: os.environ[name] for name in passed_on()} | self._unproxied | home,
            encoding="utf-8",
            errors="replace",
            **OWN_GROUP,
        ) as process:
            try:
                out, err = process.communicate(prompt, timeout=TURN_SECONDS)
            except subprocess.TimeoutExpired:
                raise ModelError(f"Codex took over {TURN_SECONDS} s for one turn.") from None
            finally:
                # The npm command is a launcher, so stopping it alone would leave Codex running.
                kill_group(process)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def _count(self, tokens: Mapping[str, int]) -> None:
        """Codex reports the total for the whole chat."""
        total = Usage(
            calls=self._usage.calls + 1,
            input_tokens=tokens.get("input_tokens", 0),
            cached_tokens=tokens.get("cached_input_tokens", 0),
            output_tokens=tokens.get("output_tokens", 0),
        )
        record_usage(total - self._usage)
        self._usage = total


def passed_on() -> list[str]:
    return [n for n in os.environ if n.startswith(PASSED_ON) or n.upper().endswith("_PROXY")]


def unproxied(endpoint: str) -> dict[str, str]:
    """Codex obeys the proxy variables even for this machine, unless it is told not to."""
    own = [urlsplit(endpoint).hostname or ""] if is_loopback(endpoint) else []
    given = ",".join(os.environ.get(name, "") for name in NO_PROXY).split(",")
    hosts = dict.fromkeys(filter(None, map(str.strip, [*given, *LOOPBACK, *own])))
    return dict.fromkeys(NO_PROXY, "*" if "*" in hosts else ",".join(hosts))


def check_codex(settings: Settings, scratch: Path) -> dict[str, str]:
    """Codex's version, once its sandbox has shown that it works and hides the labels."""
    brief.check_key(settings.openai)
    erase(scratch)
    chat = CodexChat(settings, scratch / "project", scratch / "home")
    shell = ["sandbox", "--permission-profile", "arm", "--", "sh", "-c"]
    trial = chat.run([*shell, "echo > AGENTS.md"])
    if not (scratch / "project" / "AGENTS.md").exists():
        raise CorrigendaError(
            f"Codex's sandbox does not work here ({_excerpt(trial.stderr)}), so it could keep no "
            "notes. Use Codex 0.177 or later, on a machine where `codex sandbox` runs."
        )
    for path in (settings.teach, settings.probe, scratch / "home" / "config.toml"):
        if chat.run([*shell, 'head -c 1 "$0"', str(path.resolve())]).returncode == 0:
            raise CorrigendaError(
                f"Codex could read {path}. Keep the data and --out away from system folders and "
                "from the folder that Codex is installed in."
            )
    effort = settings.openai.reasoning_effort or "Codex's default"
    return {"codex": chat.run(["--version"]).stdout.strip(), "reasoning_effort": effort}


def _find(command: str) -> Path:
    if os.name != "posix":
        raise CorrigendaError("The Codex arms need Linux or macOS; on Windows, use WSL.")
    if found := shutil.which(command):
        return Path(found).resolve()
    raise CorrigendaError(
        f"{command} was not found. Run `npm install -g @openai/codex`, or give --codex its path."
    )


def _installed_in(program: Path) -> Path:
    """The sandbox starts Codex's own binary, which npm keeps in a package beside the command."""
    packages = [folder for folder in program.parents if folder.name == "node_modules"]
    return packages[-1] if packages else program.parent


def _events(output: str) -> list[Event]:
    events = []
    for line in output.split("\n"):
        with suppress(ValueError):
            events.append(json.loads(line))
    return [event for event in events if isinstance(event, dict)]


def _excerpt(words: str) -> str:
    return " ".join(without_key(words).split())[-300:].rstrip(".") or "no reason given"
