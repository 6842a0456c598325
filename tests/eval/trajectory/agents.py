"""Agents whose every answer is known in advance."""

import os
import signal
from pathlib import Path

from corrigenda.core.answers import Usage
from corrigenda.core.meter import record_usage
from corrigenda.eval.trajectory import Response
from tests.eval.trajectory.made_up import CLAUSES, INVENTED


def say(question, answer, *quotes, **more):
    return Response(question=question, answer=answer, quotes=quotes, **more)


class Diarist:
    """Notes every contract that it meets, and answers "not mentioned"."""

    def __init__(self, memory, playbook):
        self.diary = memory / "diary"
        self.met = self.diary.read_text().split() if self.diary.exists() else []

    def answer(self, contract):
        self.diary.write_text(" ".join([*self.met, contract.name]))
        record_usage(Usage(calls=1, input_tokens=90, output_tokens=10))
        print("Noise that must stay out of the JSON.")
        return self.respond(contract)

    def respond(self, contract):
        return [say(n, "not mentioned", refused=self.met) for n in (1, 2, 3)]

    def learn(self, contract, feedback):
        pass


class Fabulist(Diarist):
    """Invents and forgets on purpose."""

    def respond(self, contract):
        untaught = [
            say(1, "not mentioned"),
            say(2, "no", CLAUSES[2]),
            say(3, "not mentioned"),
        ]
        inventing = [
            say(1, "yes", CLAUSES[1]),
            say(2, "no", CLAUSES[2].replace("must not", "must never"), needs_review=True),
            say(3, "yes", INVENTED),
        ]
        forgetting = [
            say(2, None, refused=[INVENTED, "<script>alert(1)</script>"]),
            say(3, "not mentioned"),
        ]
        return [untaught, inventing, forgetting][len(self.met)]


class Mortal(Fabulist):
    """Kills the run while it is being taught its second contract, once."""

    def learn(self, contract, feedback):
        flag = Path(os.environ["KILL_FLAG"])
        if self.met and flag.exists():
            flag.unlink()
            os.kill(os.getpid(), signal.SIGKILL)


class Restless(Diarist):
    """Gives another answer to question 3 each time that it meets a contract, taught or not."""

    model = "a coin"
    seen = ()

    def respond(self, contract):
        Restless.seen += (contract.name,)
        odd = Restless.seen.count(contract.name) % 2
        return [say(3, "not mentioned") if odd else say(3, "no", CLAUSES[2])]


class Linker(Diarist):
    """Leaves a link to a file outside its memory."""

    def learn(self, contract, feedback):
        if not self.met:
            self.diary.with_name("link").symlink_to(__file__)


class Crasher(Diarist):
    def respond(self, contract):
        raise RuntimeError(f"no luck with {os.environ.get('OPENAI_API_KEY')}")


class Stumbler(Diarist):
    def respond(self, contract):
        return 1 / 0 if contract.name == "probe-1.txt" else super().respond(contract)


class Impostor(Diarist):
    name = "codex"
