import pytest

from tests.eval.trajectory.made_up import arguments


@pytest.fixture
def run(cli, tmp_path):
    """The real command on the made-up data, with the stand-in detector."""

    def run(arms, *more, as_json=True, **sizes):
        arms = [
            f"tests.eval.trajectory.agents:{a}" if a[0].isupper() else a for a in arms.split(",")
        ]
        command = [*arguments(tmp_path, **sizes), *more]
        return cli(*command, "--arms", ",".join(arms), *["--json"] * as_json)

    return run
