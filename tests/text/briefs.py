"""Indexes short model-written articles, as a site would."""

from newsrec.text.document import Document
from newsrec.text.index.text_index import TextIndex
from newsrec.text.keywords import keywords_of


class Briefs:
    """An index of articles given as headline and body, and numbered from 1."""

    def __init__(self, texts, *, batch=1000, **fields):
        self.index, self.articles = TextIndex(), {}
        for start in range(0, len(texts), batch):
            self.add(texts[start : start + batch], **fields)

    def add(self, texts, **fields):
        new = {
            number: {"number": number, "published_at": 0, "title": title, "body": body, **fields}
            for number, (title, body) in enumerate(texts, len(self.articles) + 1)
        }
        self.articles |= new
        return self.index.add({number: Document.of(each).terms for number, each in new.items()})

    def nearest(self, number):
        return next(iter(self.index.graph.neighbours(number)))

    def cosine(self, number, other):
        return self.index.cosines(number, [other])[0]

    def keywords(self, number):
        return keywords_of(self.articles[number], self.index)
