"""Embeddings through fastembed, which is an optional extra."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from newsrec.base.errors import UserError
from newsrec.text.document import Document, text_of

# Small and quick, but English only. It isn't among fastembed's own models.
MINILM = "Xenova/all-MiniLM-L6-v2"
# News puts the subject first, and a model's cost grows faster than the length of its input.
_LEAD_CHARACTERS = 300


def embedded(
    documents: Sequence[Document], articles: Sequence[Mapping[str, Any]], model: str
) -> list[Document]:
    """Returns the articles' documents, each with its embedding if there is a model and any text."""
    if not model or not documents:
        return list(documents)
    leads = [f"{title}. {body[:_LEAD_CHARACTERS]}" for title, body in map(text_of, articles)]
    vectors = (np.asarray(each, np.float32) for each in _loaded(model).embed(leads, batch_size=16))
    return [
        replace(document, embedding=vector / np.linalg.norm(vector)) if document.terms else document
        for document, vector in zip(documents, vectors, strict=True)
    ]


@cache
def _loaded(model: str) -> Any:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if model == MINILM:
        source, file = ModelSource(hf=MINILM), "onnx/model_quantized.onnx"
        TextEmbedding.add_custom_model(MINILM, PoolingType.MEAN, True, source, 384, file)
    try:
        # One thread, so that pages keep the other cores.
        return TextEmbedding(model, str(user_cache_path("newsrec") / "models"), threads=1)
    except (ValueError, OSError) as error:
        raise UserError(f"Can't load the embedding model {model}: {error}") from error
