"""The least role for each route.

`Project` refuses what a role may not do. This refuses it before a body is read, and covers the
routes that only start or stop work. What is not listed needs a viewer if it is a GET, and
otherwise an admin.
"""

from starlette.routing import compile_path

from corrigenda.core.accounts import ROLES
from corrigenda.project.accounts.roles import Need

ROUTES: dict[Need, tuple[str, ...]] = {
    "anyone": (
        "GET /static/{file:path}",
        "GET /sign-in",
        "POST /sign-in",
        "GET /sign-in/oidc",
        "GET /sign-in/oidc/callback",
        "POST /sign-out",
    ),
    "viewer": (
        "POST /reviewer",
        "POST /account/password",
        "POST /account/token",
        "POST /account/token/revoke",
        "POST /exports",
        "POST /exports/{id}/delete",
        "POST /api/contracts/{id}/redline/plan",
    ),
    "reviewer": (
        "POST /contracts",
        "POST /contracts/{id}/approve",
        "POST /contracts/{id}/correct",
        "POST /contracts/{id}/correct/cancel",
        "GET /contracts/{id}/name",
        "POST /contracts/{id}/name",
        "POST /contracts/{id}/redline",
        "POST /contracts/{id}/refresh",
        "GET /contracts/{id}/retract",
        "POST /contracts/{id}/retract",
        "POST /contracts/{id}/side",
        "GET /check",
        "POST /check",
        "POST /progress/dismiss",
        "POST /progress/stop",
        "POST /refresh",
        "POST /retractions/{number}/undo",
        "POST /api/contracts",
        "POST /api/contracts/{id}/approvals",
        "DELETE /api/contracts/{id}/confirmations/{question}",
        "POST /api/contracts/{id}/corrections",
        "PUT /api/contracts/{id}/name",
        "POST /api/contracts/{id}/redline",
        "PUT /api/contracts/{id}/side",
        "POST /api/progress/stop",
        "POST /api/refresh",
        "POST /api/responses",
        "POST /api/retractions/{number}/undo",
        "POST /api/score",
    ),
    "teacher": (
        "POST /changes/{number}/undo",
        "POST /conflicts/{case}/resolve",
        "POST /pending/{id}/accept",
        "POST /pending/{id}/dismiss",
        "POST /reaffirm",
        "POST /settlements/{number}/undo",
        "POST /api/changes/{number}/undo",
        "POST /api/conflicts/{case}/resolve",
        "DELETE /api/pending/{id}",
        "POST /api/pending/{id}/accept",
        "POST /api/questions/{question}/reaffirm",
        "POST /api/settlements/{number}/undo",
    ),
    "admin": (
        "GET /contracts/{id}/forget",
        "GET /people",
        "GET /playbook/choose",
        "GET /playbook/replace",
    ),
}
_STRICTEST_FIRST: tuple[Need, ...] = (*reversed(ROLES), "anyone")
_PATTERNS = [
    (role, method, compile_path(path)[0])
    for role in _STRICTEST_FIRST
    for method, path in map(str.split, ROUTES[role])
]


def role_for(method: str, path: str) -> Need:
    method = "GET" if method == "HEAD" else method
    listed = (role for role, verb, pattern in _PATTERNS if verb == method and pattern.match(path))
    return next(listed, "viewer" if method == "GET" else "admin")
