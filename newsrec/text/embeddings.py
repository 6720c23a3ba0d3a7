"""Embeds the start of each article with a language model, which needs an optional extra."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from platformdirs import user_cache_path

from newsrec.base.errors import UserError
from newsrec.text.document import Document, text_of
from newsrec.text.embedding_index import Embedding
from newsrec.text.language.passages import passage_hash, passages
from newsrec_core.arrays import Floats

# It reads 50 languages, and gives a text and its translation nearly the same embedding.
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Smaller and quicker, but English only. It isn't among fastembed's own models.
MINILM = "Xenova/all-MiniLM-L6-v2"
# News puts the subject first, and a model's cost grows faster than the length of its input.
_LEAD_CHARACTERS = 300

_Embed: TypeAlias = Callable[[list[str]], Iterable[Floats]]


def embedded(
    documents: Sequence[Document], articles: Sequence[Mapping[str, Any]], model: str
) -> list[Document]:
    """Returns the articles' documents, each with its embedding if there is a model and any text."""
    if not model or not documents:
        return list(documents)
    leads = [_lead(a) if d.terms else {} for d, a in zip(documents, articles, strict=True)]
    texts = list(dict.fromkeys(chain.from_iterable(lead.values() for lead in leads)))
    vectors = dict(zip(texts, _loaded(model)(texts), strict=True))
    return [
        replace(document, embedding=_embedding(lead, vectors)) if lead else document
        for document, lead in zip(documents, leads, strict=True)
    ]


def _lead(article: Mapping[str, Any]) -> dict[int | None, str]:
    """Returns the headline under None, and the first passages by their hashes."""
    title, body = text_of(article)
    lead: dict[int | None, str] = {None: title[:_LEAD_CHARACTERS]}
    room = _LEAD_CHARACTERS
    for passage in passages(body):
        lead[passage_hash(passage)] = passage[:_LEAD_CHARACTERS]
        if (room := room - len(passage)) <= 0:
            break
    return {key: text for key, text in lead.items() if text}


def _embedding(lead: Mapping[int | None, str], vectors: Mapping[str, Floats]) -> Embedding:
    """Returns the passages' vectors, each as long as the square root of its text's length."""
    return {
        key: (vectors[text] * len(text) ** 0.5 / np.linalg.norm(vectors[text])).astype(np.float16)
        for key, text in lead.items()
    }


@cache
def _loaded(model: str) -> _Embed:
    folder = str(user_cache_path("newsrec") / "models")
    try:
        return _multilingual(folder) if model == MULTILINGUAL else _of_fastembed(model, folder)
    except (ValueError, OSError) as error:
        raise UserError(f"Can't load the embedding model {model}: {error}") from error


def _multilingual(folder: str) -> _Embed:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    from newsrec.text.sentence_model import FILES, SentenceModel

    def path(name: str) -> Path:
        held = try_to_load_from_cache(MULTILINGUAL, name, folder)
        if not isinstance(held, str):
            held = hf_hub_download(MULTILINGUAL, name, cache_dir=folder)
        return Path(held)

    return SentenceModel(*map(path, FILES)).embed


def _of_fastembed(model: str, folder: str) -> _Embed:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    if model == MINILM:
        source, file = ModelSource(hf=MINILM), "onnx/model_quantized.onnx"
        TextEmbedding.add_custom_model(MINILM, PoolingType.MEAN, True, source, 384, file)
    # One thread, so that pages keep the other cores.
    embed: Callable[..., Any] = TextEmbedding(model, folder, threads=1).embed
    return partial(embed, batch_size=16)
