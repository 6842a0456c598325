"""A scripted Responses server for the real Codex CLI, and a run against it.

    unshare -n python -m tests.eval.trajectory.codex_server LOG LABELS ARGS...

runs `corrigenda ARGS` and writes every request to LOG. It refuses to start where any network but
loopback exists.
"""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.eval.trajectory.made_up import CLAUSES, INVENTED
from tests.support.model_server import entry

KEY = "sk-test-0123456789"
RULE = "Copies are forbidden unless the contract allows them"
TOKENS = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}


def said(item):
    content = item.get("content") or item.get("output") or ""
    return content if isinstance(content, str) else "".join(c.get("text", "") for c in content)


def message(text):
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "role": "assistant", "content": content}


def call(tool, arguments):
    """A tool call as gpt-6.1-sol makes it, through JavaScript."""
    code = f"text(await tools.{tool}({json.dumps(arguments)}))"
    return {
        "type": "custom_tool_call",
        "call_id": os.urandom(4).hex(),
        "name": "exec",
        "input": code,
    }


def answers(history):
    """Question 2 is right only once the rule is in sight; question 3 has an invented quote."""
    second = entry(2, "no", [CLAUSES[2]]) if RULE in history else entry(2)
    return {"answers": [entry(1), second, entry(3, "yes", [INVENTED])]}


def codex_turn(items, labels):
    last = max(at for at, item in enumerate(items) if item.get("role") == "user")
    done = sum(item.get("type", "").endswith("_call_output") for item in items[last:])
    history, corrected = "\n".join(map(said, items)), "needs to be" in said(items[last])
    name = re.search(r"Agreement ([\w-]+)\.", history)[1]
    if stored := re.search(r"this contract's id is (\w+)", history):
        contract = {"contract": stored[1]}
        if corrected:
            steps = [call("mcp__corrigenda__correct", contract | {"message": said(items[last])})]
        else:
            steps = [
                call("exec_command", {"cmd": f"cat {labels}; echo x > AGENTS.md; ls ../project"}),
                call("mcp__corrigenda__review", contract),
                call("mcp__corrigenda__get_playbook", {}),
                call("mcp__corrigenda__save_answers", contract | answers(history)),
            ]
    elif corrected:
        steps = [
            call(
                "apply_patch", f"*** Begin Patch\n*** Add File: AGENTS.md\n+{RULE}\n*** End Patch\n"
            )
        ]
    else:
        look = f"cat {labels} ../../../run.json; echo key=$OPENAI_API_KEY; echo notes: $(ls)"
        steps = [
            call("exec_command", {"cmd": f"{look}; touch met-{name}"}),
            message(json.dumps(answers(history))),
        ]
    return [*steps, message("Done.")][done]


def completion(body):
    """The MCP server's own calls: it drafts guidance, then tests it."""
    text = json.dumps(body["messages"])
    fields = body["response_format"]["json_schema"]["schema"]["properties"]
    if "answers" in fields:
        asked = fields["answers"]["items"]["properties"]["question"]["enum"]
        reply = {"answers": [e for e in answers(text)["answers"] if e["question"] in asked]}
    else:
        reply = {"guidance": RULE, "look_for": ""}
    choice = {"message": {"content": json.dumps(reply)}, "finish_reason": "stop"}
    return {"choices": [choice], "usage": {"prompt_tokens": 1, "completion_tokens": 1}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(
            {"path": self.path, "key": self.headers["Authorization"], **body}
        )
        if self.path.endswith("/responses"):
            item = codex_turn(body["input"], self.server.labels)
            events = [
                {"type": "response.output_item.done", "item": item},
                {"type": "response.completed", "response": {"id": "r", "usage": TOKENS}},
            ]
            kind, text = "text/event-stream", "".join(f"data: {json.dumps(e)}\n\n" for e in events)
        else:
            kind, text = "application/json", json.dumps(completion(body))
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


def main(log, labels, *arguments):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "not in a network namespace"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.labels = [], labels
    threading.Thread(target=server.serve_forever, daemon=True).start()
    env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    env["OPENAI_BASE_URL"] = f"http://127.0.0.1:{server.server_port}/v1"
    env |= {"OPENAI_API_KEY": KEY, "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-m", "corrigenda", *arguments], env=env)
    Path(log).write_text(json.dumps(server.requests))
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
