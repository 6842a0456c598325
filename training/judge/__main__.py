"""Rebuilds the judge, its finder and its scales. It takes about 80 minutes on 2 cores.

    CORRIGENDA_DATA=... python -m training.judge WORK_FOLDER [finder] [judge] [scales]

Checkpoints go in WORK_FOLDER, and a run that was stopped resumes from them.

It draws 46,000 model-labelled pairs, needs the same text as was labelled, and gives a judge of like
quality, not the same bytes. Weights consult only the judge that they were trained beside, so train
the shipped ones again afterwards, as `readers/local/trained/__init__.py` says.
"""

import argparse
import json
import logging
import os
import random
from pathlib import Path

from safetensors.numpy import save

from corrigenda.core.dataset import load_dataset
from corrigenda.memory.store import Store
from corrigenda.readers.local.judge import finder, model, scales
from corrigenda.readers.local.judge.change import pack_change
from corrigenda.verifier.support import stand_in_folder
from training.judge.corpus import Corpus
from training.judge.fit_finder import fit_finder
from training.judge.fit_scales import ask_all, ask_commercial, cross_validate, fit_scales
from training.judge.pairs import Pool
from training.judge.trainer import Trainer

PARTS = ("finder", "judge", "scales")


def train_judge(corpus: Corpus, work: Path) -> bytes:
    """A broad round, then one with more from NDAs and with the finder's own lookalikes."""
    trainer = Trainer(stand_in_folder())
    broad = Pool(corpus, finder=False).draw(seed=1, in_ndas=1, scale=1)
    trainer.run(broad, lambda x: min(x / 0.03, 1 - 0.4 * x), work / "round-1.safetensors")
    pool = Pool(corpus, finder=True)
    close = random.Random(0).sample(pool.draw(seed=2, in_ndas=1.1, scale=0.5), 15_500)
    close += pool.reworded(seed=3)
    trainer.run(close, lambda x: min(x / 0.02, 0.75 * (1 - x)), work / "round-2.safetensors")
    tuned = trainer.network.tuned.items()
    return save(pack_change({n: (t.detach() - trainer.published[n]).numpy() for n, t in tuned}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("parts", nargs="*", help=f"from {', '.join(PARTS)}; by default all")
    options = parser.parse_args()
    if "CORRIGENDA_DATA" not in os.environ or set(options.parts) - set(PARTS):
        parser.error(f"set CORRIGENDA_DATA, and choose parts from {', '.join(PARTS)}")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    options.work.mkdir(parents=True, exist_ok=True)
    data = Path(os.environ["CORRIGENDA_DATA"])
    corpus = Corpus(data, Store(options.work / "cache.db").cache)
    parts = options.parts or PARTS
    if "finder" in parts:
        Path(str(finder.FILE)).write_bytes(save(fit_finder(corpus)))
    if "judge" in parts:
        Path(str(model.CHANGE)).write_bytes(train_judge(corpus, options.work))
    if "scales" in parts:
        asked = [*ask_all(corpus), *ask_commercial(corpus, load_dataset(data / "cuad/teach.json"))]
        Path(str(scales.FILE)).write_text(json.dumps(fit_scales(asked), indent=2) + "\n", "utf-8")
        print(*cross_validate(asked), sep="\n")


if __name__ == "__main__":
    main()
