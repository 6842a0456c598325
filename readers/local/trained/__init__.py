"""The half of the local reader that is trained on a labelled data set.

`grams` describes each passage, `model` scores them, and `consultation` asks the judge. The shipped
weights are derived from ContractNLI and CUAD (both CC BY 4.0). To rebuild them, in about 10 and 35
CPU minutes, run these in this folder:

    corrigenda train $CORRIGENDA_DATA/contractnli/train.json --out nda.safetensors
    corrigenda train $CORRIGENDA_DATA/commercial/train.json --out commercial.safetensors
"""

from corrigenda.readers.local.trained.train_weights import train
from corrigenda.readers.local.trained.weights import Weights, load_weights, shipped_weights

__all__ = ["Weights", "load_weights", "shipped_weights", "train"]
