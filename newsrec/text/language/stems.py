"""Reduces a word to the stem that its inflected forms share."""

import re
import threading
from collections.abc import Callable
from functools import cache, lru_cache

from Stemmer import Stemmer

from newsrec.text.language.folding import CACHED_WORDS, fold
from newsrec.text.language.words import HANGUL, spellings

# A language without a stemmer of its own takes that of a near relative.
_RELATIVES = {
    "af": "nl",
    "be": "ru",
    "bg": "ru",
    "bs": "sr",
    "gl": "pt",
    "hr": "sr",
    "mk": "ru",
    "ms": "id",
    "sk": "cs",
    "uk": "ru",
}
_AS_RUSSIAN = str.maketrans("іїєў", "ииев")
# Snowball keeps these plurals apart from their singulars: eleições, jornais, papéis, homens.
_PORTUGUESE_PLURALS = {
    re.compile("(?<=...)(?:[õo]es|ães|ao)$"): "ão",
    re.compile("(?<=..)ais$"): "al",
    re.compile("(?<=..)[eé]is$"): "el",
    re.compile("(?<=..)óis$"): "ol",
    re.compile("(?<=..)ns$"): "m",
}
_DOTLESS_I = str.maketrans("Iİ", "ıi")
_STEMMING = threading.Lock()  # a Snowball stemmer keeps its word in itself

_KOREAN = re.compile(f"[{HANGUL}]$")
# The particles, the plural, and the forms of the verbs that make a noun a predicate.
_KOREAN_ENDINGS = (
    "이 가 은 는 을 를 의 에 와 과 도 만 로 으로 서 에서 에게 한테 께서 부터 까지 보다 처럼 마다 "
    "조차 마저 밖에 이나 이랑 로써 으로써 라고 라는 라며 이며 들 "
    "다 였다 이었다 입니다 하다 한다 했다 합니다 했습니다 하고 하며 하면 하여 하기 하게 하지 하자 "
    "하 한 할 해 했고 했으며 했던 했지만 하겠다 다고 다며 다는 "
    "되다 된다 됐다 됩니다 됐습니다 되었다 되고 되며 되면 되어 되 된 될 돼"
)
# Most of those also end nouns, so two syllables must remain. Only these seldom do.
_KOREAN_ENDING = re.compile(
    f"(?<=..)(?:{_KOREAN_ENDINGS.replace(' ', '|')})$|(?<=.)(?:[을를은는에]|에서|으로)$"
)

_ARABIC = re.compile("[\u0620-\u06ff]")
# "And", a preposition and the article. A word's own first و goes too, to match with or without.
_ARABIC_PREFIX = re.compile("^(?:[وف]?(?:[بك]?ال|لل)(?=..))?(?:و(?=...))*")
_ARABIC_SUFFIX = re.compile("(?<=...)(?:ي?(?:ات|ان|ون|ين|ه)|ت?(?:ها|هم|ه)|ي|ا)$")
_HEBREW = re.compile("[א-ת]")
_HEBREW_PREFIX = re.compile("^(?:[והבל](?=...))*")
_HEBREW_SUFFIX = re.compile("(?<=...)(?:י?ים|י?ות|ית|[הית])$")
_HEBREW_FINALS = str.maketrans("ךםןףץ", "כמנפצ")


def stems(text: str, language: str) -> list[str]:
    """Returns the stems of a text's words, in order."""
    return [stem(word, language) for word in spellings(text, language)]


@lru_cache(CACHED_WORDS)
def stem(word: str, language: str) -> str:
    """Returns the folded stem of a word in its own spelling, whose accents the rules need."""
    if _KOREAN.search(word):
        return fold(without_particles(word))
    if _ARABIC.match(word) and language not in ("fa", "ur"):
        return _ARABIC_SUFFIX.sub("", _ARABIC_PREFIX.sub("", fold(word), count=1))
    if _HEBREW.match(word):
        bare = _HEBREW_SUFFIX.sub("", _HEBREW_PREFIX.sub("", fold(word), count=1))
        return bare.translate(_HEBREW_FINALS)
    lower = (word.translate(_DOTLESS_I) if language == "tr" else word).lower().replace("’", "'")
    if language == "vi":  # Its words have one form each, and differ by their accents.
        return lower
    rules = _RELATIVES.get(language, language)
    if rules == "ru":
        lower = lower.translate(_AS_RUSSIAN)
    elif rules == "pt":
        for plural, singular in _PORTUGUESE_PLURALS.items():
            lower = plural.sub(singular, lower)
    with _STEMMING:
        return fold(_snowball(rules)(lower.replace(".", ""))) or fold(word)


def without_particles(word: str) -> str:
    """Returns a Korean word without its particles, and any other word as it is."""
    # All that look like one go, or 제주도 would lose its 도 while 제주도를 kept it.
    while ending := _KOREAN_ENDING.search(word, max(0, len(word) - 4)):
        word = word[: ending.start()]
    return word


@cache
def _snowball(language: str) -> Callable[[str], str]:
    try:
        stem_word: Callable[[str], str] = Stemmer(language, 0).stemWord
    except KeyError:
        return str
    return stem_word
