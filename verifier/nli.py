"""Any NLI cross-encoder as a support model, in full precision."""

from pathlib import Path

from corrigenda.verifier.runtime import device, quiet_transformers

FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")


class Nli:
    """Gives the probability of entailment for pairs of premise and claim."""

    def __init__(self, folder: Path) -> None:
        quiet_transformers()
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        self._tokenizer = AutoTokenizer.from_pretrained(
            folder, trust_remote_code=False, split_special_tokens=True
        )
        model, report = AutoModelForSequenceClassification.from_pretrained(
            folder, trust_remote_code=False, use_safetensors=True, output_loading_info=True
        )
        labels = {label.casefold(): index for index, label in model.config.id2label.items()}
        if "entailment" not in labels or report["missing_keys"]:
            raise ValueError("it is neither HHEM nor an NLI model with an entailment label")
        self._model, self._entailment = model.eval().to(device()), labels["entailment"]

    def __call__(self, pairs: list[tuple[str, str]]) -> list[float]:
        import torch

        premises, claims = (list(texts) for texts in zip(*pairs, strict=True))
        inputs = self._tokenizer(
            premises, claims, padding=True, truncation=True, max_length=512, return_tensors="pt"
        )
        with torch.inference_mode():
            logits = self._model(**inputs.to(device())).logits
        return list(logits.softmax(dim=-1)[:, self._entailment].tolist())
