"""One pass over a list of pairs, on a CPU, with checkpoints."""

import logging
import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

from training.judge.network import Network
from training.judge.pairs import Pair

log = logging.getLogger("training")
BATCH, PARTS = 20, 2
"""Each part of a batch has a thread, which is faster than two threads on each operation."""
RATE = 8e-5
SMOOTHING = 0.02
SAVE_EVERY = 100
Example = tuple[list[int], tuple[int, ...]]


class Trainer:
    def __init__(self, folder: Path) -> None:
        torch.set_num_threads(1)
        self.published = load_file(folder / "model.safetensors")
        self.network = Network(self.published)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(192)
        self._tuned = list(self.network.tuned.values())

    def run(self, pairs: Sequence[Pair], rate: Callable[[float], float], checkpoint: Path) -> None:
        """`rate` gives the share of `RATE` to use at each share of the pass. A pass resumes."""
        batches, done = self._batches(pairs), self.resume(checkpoint)
        optimiser, losses = torch.optim.AdamW(self._tuned, betas=(0.9, 0.99), fused=True), []
        with ThreadPoolExecutor(PARTS, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            for step, batch in enumerate(batches[done:], done + 1):
                parts = list(pool.map(self._slopes, [batch[n::PARTS] for n in range(PARTS)]))
                for tensor, *slopes in zip(self._tuned, *(s for _, s in parts), strict=True):
                    tensor.grad = sum(slopes[1:], slopes[0])
                torch.nn.utils.clip_grad_norm_(self._tuned, 1.0)
                optimiser.param_groups[0]["lr"] = RATE * rate(step / len(batches))
                optimiser.step()
                losses.append(sum(loss for loss, _ in parts))
                if step % SAVE_EVERY == 0 or step == len(batches):
                    log.info("%d of %d: loss %.3f", step, len(batches), sum(losses) / len(losses))
                    losses = []
                    state = {name: t.detach() for name, t in self.network.tuned.items()}
                    save_file(state | {"step": torch.tensor(step)}, f"{checkpoint}.new")
                    Path(f"{checkpoint}.new").replace(checkpoint)

    def resume(self, checkpoint: Path) -> int:
        """Take up a checkpoint's weights, if it exists, and say how many steps it had done."""
        if not checkpoint.exists():
            return 0
        state = load_file(checkpoint)
        for name, tensor in self.network.tuned.items():
            tensor.data.copy_(state[name])
        return int(state["step"])

    def _batches(self, pairs: Sequence[Pair]) -> list[list[Example]]:
        """Pairs of like length go together, so that little is padded."""
        chance = random.Random(0)
        examples = [(self._tokenizer.encode(p.premise, p.claim).ids, p.right) for p in pairs]
        examples.sort(key=lambda example: len(example[0]) + 3 * chance.random())
        batches = [examples[at : at + BATCH] for at in range(0, len(examples) - BATCH + 1, BATCH)]
        log.info("%d pairs, %d tokens", len(examples), sum(len(ids) for ids, _ in examples))
        return chance.sample(batches, len(batches))

    def _slopes(self, part: list[Example]) -> tuple[float, Sequence[Tensor]]:
        logs = self.network([ids for ids, _ in part]).log_softmax(-1)
        wrong = torch.tensor([[n not in right for n in range(3)] for _, right in part])
        losses = -logs.masked_fill(wrong, -1e4).logsumexp(-1) - SMOOTHING * logs.mean(-1)
        loss = losses.sum() / BATCH
        return loss.item(), torch.autograd.grad(loss, self._tuned)
