"""Runs a Sentence Transformers model of the BERT kind from its own weights, without PyTorch."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from scipy.special import ndtr, softmax
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from newsrec_core.arrays import Floats, Integers

FILES = ("config.json", "model.safetensors", "tokenizer.json")
_MAX_TOKENS = 128
_TOKENS_AT_ONCE = 512  # enough for efficient products, and few enough for the processor's cache


class SentenceModel:
    """A BERT encoder whose embedding of a text is the mean of its last layer's tokens."""

    def __init__(self, config: Path, weights: Path, tokenizer: Path) -> None:
        self._config = json.loads(config.read_text("utf-8"))
        self._weights = _mapped(weights)
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._threads = ThreadpoolController()

    def embed(self, texts: Iterable[str]) -> list[Floats]:
        """Returns each text's embedding. It uses one thread, so that pages keep the other cores."""
        with self._threads.limit(limits=1):
            return [vector for batch in self._batches(texts) for vector in self._encoded(batch)]

    def _batches(self, texts: Iterable[str]) -> Iterator[list[list[int]]]:
        batch: list[list[int]] = []
        for text in texts:
            batch.append(self._tokenizer.encode(text).ids)
            if sum(map(len, batch)) >= _TOKENS_AT_ONCE:
                yield batch
                batch = []
        if batch:
            yield batch

    def _encoded(self, batch: list[list[int]]) -> list[Floats]:
        """Returns the embeddings of texts that are laid end to end, which needs no padding."""
        cuts = np.cumsum([len(tokens) for tokens in batch])[:-1]
        places = np.concatenate([np.arange(len(tokens)) for tokens in batch])
        states = self._weights["embeddings.word_embeddings.weight"][np.concatenate(batch)]
        states += self._weights["embeddings.position_embeddings.weight"][places]
        states += self._weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalised("embeddings", states)
        for layer in range(self._config["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{layer}", states, cuts)
        return [text.mean(axis=0) for text in np.split(states, cuts)]

    def _layer(self, name: str, states: Floats, cuts: Integers) -> Floats:
        parts = ("query", "key", "value")
        inputs = [np.split(self._linear(f"{name}.attention.self.{p}", states), cuts) for p in parts]
        attended = np.concatenate(list(map(self._attended, *inputs)))
        states = self._added(f"{name}.attention.output", attended, states)
        wide = self._linear(f"{name}.intermediate.dense", states)
        return self._added(f"{name}.output", wide * ndtr(wide), states)  # GELU

    def _attended(self, *query_key_value: Floats) -> Floats:
        """Returns one text's multi-head self-attention."""
        length, heads = len(query_key_value[0]), self._config["num_attention_heads"]
        query, key, value = (x.reshape(length, heads, -1).swapaxes(0, 1) for x in query_key_value)
        attention = softmax(query @ key.swapaxes(1, 2) / key.shape[2] ** 0.5, axis=2)
        return np.asarray(attention @ value).swapaxes(0, 1).reshape(length, -1)

    def _added(self, name: str, inputs: Floats, residual: Floats) -> Floats:
        return self._normalised(name, self._linear(f"{name}.dense", inputs) + residual)

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalised(self, name: str, states: Floats) -> Floats:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        spread = np.sqrt(states.var(axis=1, keepdims=True) + self._config["layer_norm_eps"])
        return np.asarray((states - states.mean(axis=1, keepdims=True)) / spread * scale + bias)


def _mapped(path: Path) -> dict[str, Floats]:
    """Maps a safetensors file's floats, so that other languages' vocabulary stays on the disk."""
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = np.asarray(np.memmap(path, np.uint8, "r", file.tell()))
    return {
        name: data[slice(*tensor["data_offsets"])].view("<f4").reshape(tensor["shape"])
        for name, tensor in header.items()
        if tensor.get("dtype") == "F32"
    }
