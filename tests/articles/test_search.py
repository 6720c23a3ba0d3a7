"""What a reader's words find, on a site of many languages that states none."""

import pytest

from newsrec.articles import publishing
from newsrec.articles.search import index
from newsrec.storage import articles

# Each headline, with the queries that find it and no other.
FOUND_BY = {
    "The whale’s long way home": ["whale", "whales", "whale's"],
    "Whale song recorded": [],
    "Ferries cancelled": ["ferry cancelled"],
    "Night ferry returns": ["night ferries"],
    "O'Brien sends 1,000 e-mails": ["obrien", "brien", "o’brien", "1000", "email", "e-mail"],
    "Covid19 ward shuts in the U.S.": ["covid-19", "US ward"],
    "Nowy dworzec Łódź Fabryczna otwarty": ["lodz", "ŁÓDŹ", "Łodzi"],
    "L’œuvre des écoles fermées à Orléans": ["oeuvre", "l'école", "ecole fermee", "d'Orleans"],
    "Kritik an der Hunde\u00adsteuer in der Münchner Straße": ["Hundesteuer", "Steuer", "strasse"],
    "Neue Häuser für die Stadt München": ["Haus", "Muenchen"],
    "Las canciones del año llegan a la televisión": ["canción", "cancion", "television"],
    "As eleições em São Paulo foram adiadas": ["eleição", "eleicao", "sao paulo"],
    "Новые ёлки привезли в Москву": ["елка", "Москва", "новый"],
    "Ισχυρός σεισμός στην Αθήνα": ["ΣΕΙΣΜΟΣ", "σεισμοί", "αθηνας"],
    "Işıklar İzmir'de yeniden yandı": ["ışık", "isiklar", "izmir", "YANDI", "İzmir'in"],
    "किसानों की ज़मीन पर २०२४ में फ़ैसला": ["किसान", "जमीन", "2024"],
    "הַמֶּמְשָׁלָה חזרה מירושלים עם צה״ל": ["ממשלה", "ירושלים", 'צה"ל'],
    "إغلاق المَدْرَسَة بالقاهرة وبمطار دبي": ["اغلاق", "مدرسه", "القاهرة", "المطار"],
    "کتاب\u200cهای تازه در نمایشگاه تهران منتشر می\u200cشود": ["كتاب", "کتابهای", "می شود"],
    "سەرۆکی هەرێمی کوردستان پێشوازی لە شاندێک کرد": ["کوردستان"],  # it has no two-letter code
    "Đà Nẵng đón khách du lịch": ["da nang", "Đà Nẵng"],
    "น้ำท่วมกรุงเทพมหานครหลังฝนตกหนัก": ["น้ำท่วม", "กรุงเทพ", "ฝน", "ฝนตกกรุงเทพ"],
    "東京で大雨が降ったためネコが避難": ["東京の大雨", "雨が降る", "ねこ", "ﾈｺ"],
    "ドコモが新料金を発表": ["ドコモ", "新料金"],
    "武汉的电车恢复运行iPhone可购票": ["武汉电车", "车", "iphone"],
    "인천시가 도서관을 새로 짓고 집을 고친다": ["인천", "도서관", "도서관이", "집"],
}


def ids_found(query):
    matches = index.find(query)
    ids = {each["number"]: each["_id"] for each in articles.by_number(matches)}
    return [ids[number] for number in sorted(matches, key=matches.get)]


def publish(*titles, **fields):
    publishing.publish([{"id": title, "title": title, **fields} for title in titles])


@pytest.mark.slow
def test_a_word_is_found_in_the_forms_that_readers_type(site):
    publish(*FOUND_BY)
    expected = {query: {title} for title, queries in FOUND_BY.items() for query in queries}
    for query in FOUND_BY["The whale’s long way home"]:
        expected[query].add("Whale song recorded")
    expected |= {query: set() for query in ("whale ferry", "長崎", "ภูเก็ต", "부산", "’", "ʻ")}
    assert {query: set(ids_found(query)) for query in expected} == expected


def test_a_word_as_typed_comes_before_its_other_forms(site):
    publish("Ferry late", "Ferries late", language="en")
    publish("Cơn bão mới", "Tờ báo mới", language="vi")
    assert ids_found("ferry") == ["Ferry late", "Ferries late"] == ids_found("ferries")[::-1]
    assert ids_found("bão") == ["Cơn bão mới", "Tờ báo mới"] == ids_found("báo")[::-1]


def test_one_languages_stems_find_nothing_in_another(site):
    publish("A new bridge opens to traffic this morning", language="en")
    publish("Le maire ouvre un pont sur la Loire", language="fr")
    assert not ids_found("news")


def test_a_language_that_was_stated_wrongly_is_no_obstacle(site):
    publish("Las canciones del año llegan a la televisión pública", language="en-US")
    assert ids_found("canción")


def test_a_publisher_and_an_author_are_found_by_name(site):
    publish("Fares rise", publisher="Harbour Gazette", author="Zoë Marsh")
    assert ids_found("harbour gazette") == ids_found("zoe marsh") == ["Fares rise"]
    publish("Fares rise", publisher="Valley Post")
    assert (ids_found("gazette"), ids_found("valley post")) == ([], ["Fares rise"])
