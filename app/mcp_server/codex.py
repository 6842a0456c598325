"""Sets a project's folder up for Codex. It changes nothing that a user wrote."""

import os
import shutil
import sysconfig
import tomllib
from importlib.resources import files
from pathlib import Path

import tomlkit

from corrigenda.core.errors import ProjectError
from corrigenda.readers.openai.providers import PROVIDERS

PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"]
FORWARDED = [
    "CORRIGENDA_TOKEN",
    "OPENAI_BASE_URL",
    *dict.fromkeys(key for provider in PROVIDERS.values() for key in provider.keys),
    *PROXIES,
    *map(str.lower, PROXIES),
    *["SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"],
    *["HF_ENDPOINT", "HF_TOKEN", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "XDG_CACHE_HOME"],
    *["HF_HUB_DISABLE_XET", "HF_HUB_DOWNLOAD_TIMEOUT", "HF_HUB_ETAG_TIMEOUT"],
]
"""Codex starts a server with a bare environment. These go by name, so no secret is written down."""
ONCE_FORWARDED = ["OPENAI_API_KEY", "OPENAI_BASE_URL", "HF_HOME", "HF_HUB_OFFLINE"]
"""What the first release wrote. Any other list is the user's own."""


def set_up_codex(project_dir: Path) -> None:
    """Register the MCP server and tell the agent when to use it. Doing so twice changes nothing."""
    config = project_dir / ".codex" / "config.toml"
    override = project_dir / "AGENTS.override.md"
    notes = override if override.exists() else project_dir / "AGENTS.md"
    try:
        additions = {config: _server_table(config, project_dir), notes: _instructions(notes)}
        for path, text in additions.items():
            if text:
                _append(path, text)
        _renew_forwarded(config)
    except OSError as error:
        raise ProjectError(f"{error.filename} cannot be set up: {error.strerror}.") from error


def _server_table(config: Path, project_dir: Path) -> str:
    server = {
        # Codex may be started outside the virtual environment that holds this command.
        "command": shutil.which("corrigenda", path=sysconfig.get_path("scripts")) or "corrigenda",
        "args": ["mcp", "--project", str(project_dir.resolve())],
        "env_vars": _forwarded(),
        "required": True,
        "startup_timeout_sec": 60,
        "tool_timeout_sec": 900,
        # Without this, `codex exec` fails every tool that writes.
        "default_tools_approval_mode": "approve",
    }
    table = tomlkit.dumps({"mcp_servers": {"corrigenda": server}})
    present = _read(config)
    try:
        servers = tomllib.loads(present).get("mcp_servers")
        if isinstance(servers, dict) and "corrigenda" in servers:
            return ""
        tomllib.loads(f"{present}\n{table}")
    except tomllib.TOMLDecodeError as error:
        raise ProjectError(
            f"[mcp_servers.corrigenda] cannot be added to {config}: {error}. "
            "Mend the file or move it aside, and try again."
        ) from error
    return table


def _forwarded() -> list[str]:
    """The hub has many more settings, which go too if they are in use."""
    in_use = sorted(name for name in os.environ if name.startswith(("HF_", "HUGGINGFACE_")))
    return list(dict.fromkeys([*FORWARDED, *in_use]))


def _renew_forwarded(config: Path) -> None:
    old, new = (
        tomlkit.dumps({"env_vars": names}).strip().encode()
        for names in (ONCE_FORWARDED, _forwarded())
    )
    before, heading, rest = config.read_bytes().partition(b"[mcp_servers.corrigenda]")
    if old in rest.partition(b"\n[")[0]:
        config.write_bytes(before + heading + rest.replace(old, new, 1))


def _instructions(notes: Path) -> str:
    text = (files("corrigenda.mcp_server") / "codex_notes.md").read_text("utf-8")
    heading = text.splitlines()[0].lstrip("# ")
    return "" if heading.casefold() in _read(notes).casefold() else text


def _read(path: Path) -> str:
    data = path.read_bytes() if path.exists() else b""
    if b"\0" in data:
        raise ProjectError(f"{path} is not UTF-8, which Codex needs; save it so and try again.")
    return data.decode("utf-8-sig", "replace")


def _append(path: Path, text: str) -> None:
    present = _read(path)
    gap = "" if not present else "\n" if present.endswith("\n") else "\n\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8", newline="\r\n" if "\r\n" in present else "\n") as file:
        file.write(gap + text)
