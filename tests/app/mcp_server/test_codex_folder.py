import tomllib

import pytest

from corrigenda.core.errors import ProjectError
from corrigenda.mcp_server.codex import set_up_codex


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / 'Müller "NDAs"'
    (folder / ".codex").mkdir(parents=True)
    return folder


def test_a_folder_gets_the_server_and_instructions_once_and_no_key(folder, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "firm-key-0123456789")
    set_up_codex(folder)
    first = contents(folder)
    set_up_codex(folder)
    config = (folder / ".codex/config.toml").read_text("utf-8")
    server = tomllib.loads(config)["mcp_servers"]["corrigenda"]
    assert server["args"] == ["mcp", "--project", str(folder)]
    assert "OPENAI_API_KEY" in server["env_vars"] and "firm-key" not in config
    assert "save_answers" in (folder / "AGENTS.md").read_text()
    assert contents(folder) == first


def test_a_users_files_are_only_appended_to(folder):
    own = {
        folder / ".codex/config.toml": b'# mine\r\n[mcp_servers.other]\r\ncommand = "other"',
        folder / "AGENTS.override.md": b"Write in caf\xe9 French.",
    }
    for path, data in own.items():
        path.write_bytes(data)
    set_up_codex(folder)
    now = contents(folder)
    assert now.keys() == own.keys()
    assert all(
        now[path].startswith(data) and b"orrigenda" in now[path] for path, data in own.items()
    )
    config = tomllib.loads(now[folder / ".codex/config.toml"].decode())
    assert list(config["mcp_servers"]) == ["other", "corrigenda"]


@pytest.mark.parametrize("config", [b"model = ", b"mcp_servers = {}", "a = 1".encode("utf-16")])
def test_a_config_that_cannot_take_the_server_is_an_error_and_nothing_is_written(folder, config):
    (folder / ".codex/config.toml").write_bytes(config)
    with pytest.raises(ProjectError, match=r"config\.toml"):
        set_up_codex(folder)
    assert list(contents(folder).values()) == [config]
