"""The half of the local reader that is trained on a labelled data set. See docs/local-reader.md."""

from corrigenda.workflows.local.trained.training import train
from corrigenda.workflows.local.trained.weights import Weights, load_weights

__all__ = ["Weights", "load_weights", "train"]
