import pytest

from newsrec.text.copies import sets
from newsrec.text.copies.sets import CopySets, Sketched, assign_copy_sets
from newsrec.text.copies.sketch import Sketch, is_copy, sketch
from tests.text.prose import prose

BODY = prose(1, length=400)
WORDS = BODY.split()
FORECAST = (
    "The weather service expects {} across {} on Tuesday, with highs near {} degrees and light "
    "winds from the west. Drivers should check conditions before setting out, and residents can "
    "sign up for alerts on the website of their local council at any time of day."
)
ADVICE = (
    " Those who live beside the water are advised to carry what they value to an upper floor, and "
    "to have a torch, warm clothes and any medicine ready to take with them. Nobody should wade or "
    "drive along a submerged road, because a shallow current is enough to carry off a small van. "
    "Owners of livestock should lead it to higher fields while the gates can still be opened. The "
    "council hands out sandbags at its yard, and will open the sports hall to anyone who has to "
    "leave home. Neighbours are asked to look in on the old and the sick before dark. After "
    "the water has gone, photograph the damage for your insurer, wear gloves to clear the mud, and "
    "have the wiring checked before you switch anything on."
)
NOTICE = (
    "You have reached the end of your free articles. Subscribers enjoy everything that our "
    "newsroom publishes, on the website and in the app, along with the weekend magazine, the "
    "crossword and invitations to our events. There is no contract, and the first four weeks are "
    "on us. If you already have an account, log in to carry on."
)
GERMAN_NOTICE = (
    "Diesen Beitrag können nur Abonnenten lesen. Mit dem Digitalpaket erhalten Sie alle Texte "
    "unserer Redaktion, den Brief am Morgen und das Archiv seit der ersten Ausgabe. Die ersten "
    "vier Wochen schenken wir Ihnen, danach können Sie jederzeit kündigen. Sie haben schon ein "
    "Konto? Dann melden Sie sich bitte an."
)
CHINESE_NOTICE = (
    "本文仅供订阅用户阅读。订阅之后，您可以在任何设备上阅读全部报道，每天早晨收到编辑精选的简报，"
    "并且查阅创刊以来的所有文章。第一个月免费，随时可以取消。已经拥有账户的读者，请登录之后继续阅读。"
)
GERMAN_ADVICE = (
    "Anwohner sollten Wertsachen in obere Stockwerke bringen, Telefone laden und Medikamente "
    "bereithalten. Überflutete Straßen dürfen weder betreten noch befahren werden, weil schon eine "
    "geringe Strömung ein Auto fortreißen kann. Strom und Gas sind abzustellen, bevor Wasser ins "
    "Haus dringt. Sandsäcke gibt der Bauhof aus. Landwirte werden gebeten, Tiere und Maschinen auf "
    "höher gelegene Flächen zu bringen. Bitte sehen Sie nach älteren Nachbarn und halten Sie "
    "Kinder von den Ufern fern. Busse können umgeleitet werden, und einige Schulen schließen "
    "früher. Wer in Gefahr ist, wählt den Notruf. Diese Meldung wird automatisch aus den Daten der "
    "Pegel erstellt und ersetzt, sobald sich die Vorhersage ändert."
)
JAPANESE_ADVICE = (
    "川の近くにお住まいの方は、貴重品を二階に移し、携帯電話を充電して、常備薬を準備してください。"
    "冠水した道路は、浅く見えても車が流されるおそれがあります。浸水の前にガスと電気を止めてください。"
    "農家の方は家畜や機械を高い場所へ移動してください。高齢の隣人に声をかけ、子どもを川岸に近づけない"
    "でください。バスは迂回運転となる場合があり、学校は下校時刻を早めることがあります。命の危険を"
    "感じたら、ただちに消防へ通報してください。この記事は水位計の観測データから自動で作成され、予報が"
    "変わると更新されます。最新の情報は自治体の防災無線で確認し、暗くなる前に避難を始めてください。"
)
BRIDGE = (
    "The old harbour bridge will be shut to traffic from Monday, after engineers found cracks in "
    "two of its piers, the council said. Repairs are expected to cost 1,200,000 pounds and to last "
    "until the spring. Buses will be sent round by the ring road, and a ferry will carry "
    "pedestrians and cyclists across at no charge. Traders on the quay fear that they will lose "
    "their busiest weeks, and have asked for their rates to be waived. The crossing was last "
    "strengthened forty years ago, when it bore a third of the lorries that it does today, and "
    "inspectors have twice warned that salt was eating into the steel. Reporting by Ada Finch."
)


def warning(town="Ashby", day="Friday", level="2.4", title="Flood warning for {}"):
    lead = f"The agency has issued a flood warning for {town} that lasts until {day}, when the "
    return title.format(town), f"{lead}river should crest at {level} metres.{ADVICE}"


def sets_of(*texts):
    return list(assign_copy_sets({n: sketch(*text) for n, text in enumerate(texts, 1)}).values())


@pytest.mark.parametrize(
    "body",
    [
        BODY,
        BODY + " Reporting by the wire desk. All rights reserved.",
        " ".join(WORDS[:100] + WORDS[180:]),
        " ".join("edited" if place % 40 == 0 else word for place, word in enumerate(WORDS)),
    ],
    ids=["retitled", "credited", "cut", "edited"],
)
def test_a_syndicated_text_is_a_copy(body: str) -> None:
    assert assign_copy_sets({1: sketch("One", BODY), 2: sketch("Other", body)}) == {1: 1, 2: 1}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Article 1", ""), ("Article 2", "")),
        (("Morning briefing", ""), ("Morning briefing", "")),
        (("Morning briefing", BODY), ("Morning briefing", prose(2, length=400))),
        (("Floods", "Subscribe to read on."), ("Elections", "Subscribe to read on.")),
        (("", FORECAST.format("rain", "Kent", 9)), ("", FORECAST.format("snow", "Fife", 1))),
        (("Report", BODY), ("Review", " ".join(WORDS[:80]) + prose(2))),
    ],
    ids=["placeholder", "bare headline", "recurring", "teaser", "template", "quotation"],
)
def test_a_lookalike_is_no_copy(one: tuple[str, str], other: tuple[str, str]) -> None:
    assert not is_copy(sketch(*one), sketch(*other))


def test_the_same_headline_and_short_body_is_a_copy() -> None:
    assert is_copy(sketch("Floods", "Roads shut."), sketch("FLOODS", "Roads  shut.\n"))


def test_a_copy_joins_the_set_of_a_stored_article() -> None:
    stored = Sketched(7, sketch("", BODY), copy_set=3)
    assert CopySets([stored]).add(9, sketch("", BODY + " Ends.")) == 3


def test_boilerplate_under_many_headlines_makes_copies_only_of_the_same_headline() -> None:
    titles = ["Floods", "Elections", "Floods", "Cup final", "Budget", "Strikes", "Strikes"]
    batch = {number: sketch(title, BODY) for number, title in enumerate(titles, 1)}
    assert list(assign_copy_sets(batch).values()) == [1, 2, 1, 4, 5, 6, 6]


def test_a_wire_story_is_one_under_any_number_of_headlines() -> None:
    titles = [" ".join(WORDS[:5]), *(f"Outlet {name} says" for name in "abcdefgh")]
    batch = {number: sketch(title, BODY) for number, title in enumerate(titles, 1)}
    assert set(assign_copy_sets(batch).values()) == {1}


@pytest.mark.slow
def test_many_copies_take_one_comparison_each(monkeypatch: pytest.MonkeyPatch) -> None:
    compared = []

    def counted(one: Sketch, other: Sketch) -> bool:
        compared.append(one)
        return is_copy(one, other)

    monkeypatch.setattr(sets, "is_copy", counted)
    batch = {number: sketch("", f"{BODY} outlet{number}") for number in range(1, 301)}
    assert set(assign_copy_sets(batch).values()) == {1}
    assert len(compared) < len(batch)


@pytest.mark.parametrize(
    "texts",
    [
        [warning(), warning("Ashford")],
        [warning(title="Flood warning"), warning("Upper Cole", title="Flood warning")],
        [warning(), warning(day="Sunday")],
        [warning(), warning(level="3.4")],
        [(f"Flood warning for {town}", ADVICE + " Flood warning.") for town in ("Ashby", "Cole")],
        [
            (f"{town}发布暴雨预警", f"{town}气象台发布暴雨预警。{CHINESE_NOTICE * 2}")
            for town in ("武汉", "长沙")
        ],
        [
            ("Aviso de lluvias", f"La agencia mantiene el aviso de lluvias hasta el {day} {rest}")
            for day in ("lunes", "jueves")
            for rest in [
                "en toda la comarca, y pide a los vecinos que no crucen los arroyos, que retiren "
                "los coches de las ramblas y que suban sus enseres a las plantas altas. Los "
                "colegios seguirán abiertos, aunque se suspenden las actividades al aire libre y "
                "el mercado semanal. Quien necesite ayuda puede llamar al ayuntamiento, que "
                "reparte sacos de arena en el almacén municipal y ha preparado camas en el "
                "polideportivo para las familias que deban abandonar sus casas durante la noche, "
                "así como un servicio de transporte para personas mayores o enfermas."
            ]
        ],
    ],
    ids=["town", "town in body", "day", "figure", "town in headline", "zh", "es"],
)
def test_a_template_filled_in_with_other_facts_is_other_news(texts):
    assert sets_of(*texts) == list(range(1, len(texts) + 1))


@pytest.mark.parametrize(
    ("title", "body", "towns"),
    [
        ("Flood warning", "{} is at risk of flooding tonight." + ADVICE, ["Ashby", "Cole"]),
        ("Flood warning", warning("{}")[1], ["Great Cole", "Great Ashby"]),
        ("Hochwasser", "Der Dienst warnt für {} vor Hochwasser. " + GERMAN_ADVICE,
         ["Passau", "Ulm"]),
        ("洪水警報を発表", "気象台は{}に洪水警報を発表しました。" + JAPANESE_ADVICE,
         ["静岡市", "浜松市"]),
        ("{}に洪水警報", "気象台は洪水警報を発表しました。" + JAPANESE_ADVICE, ["津市", "堺市"]),
    ],
    ids=["first word", "second word of a name", "de", "ja", "one character"],
)  # fmt: skip
def test_a_town_that_is_the_only_change_makes_other_news(title, body, towns):
    texts = [(title.format(town), body.format(town)) for town in towns]
    assert sets_of(*texts, (texts[0][0], f"{texts[0][1]} (dpa)")) == [1, 2, 1]


def test_another_dateline_leaves_a_copy():
    texts = [("Harbour bridge shut", f"{town} (Wire) - {BRIDGE}") for town in ("ASHBY", "COLE")]
    assert sets_of(*texts) == [1, 1]


@pytest.mark.parametrize("form", ["{notice}", "{title}. {notice}", "{notice} Go on with {title}."])
@pytest.mark.parametrize(
    ("notice", "titles"),
    [
        (NOTICE, ["Ferry fares rise", "School roof leaks"]),
        (NOTICE, ["Floods", "Elections"]),
        (NOTICE, ["Free parking at weekend markets", "Ferry fares rise", "Ferry fares fall"]),
        (NOTICE + ADVICE, ["Ferry fares rise", "Choir wins prize"]),
        (GERMAN_NOTICE, ["Die Fähre wird teurer", "Das Dach der Schule ist undicht"]),
        (CHINESE_NOTICE, ["渡轮票价上涨", "学校屋顶漏水"]),
    ],
    ids=["two", "labels", "words in common", "long", "de", "zh"],
)
def test_a_notice_makes_no_copies_from_two_articles_on(notice, titles, form):
    texts = [(title, form.format(title=title, notice=notice)) for title in titles]
    assert sets_of(*texts) == list(range(1, len(texts) + 1))


def test_a_text_that_names_no_town_does_not_link_two_that_do():
    _, ashby, cole = sets_of(
        ("Flood warning", warning("the valley")[1]), warning(), warning("Cole")
    )
    assert ashby != cole


def test_a_columns_teasers_over_one_footer_are_not_copies():
    teasers = ["Bakers strike, and a choir wins a prize.", "Otters return as the mill is sold."]
    texts = [("Morning briefing", f"{teaser} {NOTICE}{ADVICE}") for teaser in teasers]
    assert sets_of(*texts) == [1, 2]


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Cracked piers mean months of detours", BRIDGE),
        ("Troubled waters", BRIDGE),
        ("Repairs close crossing", f"Repairs close crossing\n\n{BRIDGE}"),
        ("Harbour bridge to shut", BRIDGE.replace("Ada Finch", "Tom Reed")),
        ("Harbour bridge to shut", BRIDGE.replace("1,200,000", "1200000")),
        ("Harbour bridge to close", "PORTHAVEN (Wire) - " + BRIDGE.replace("fear", "worry")),
    ],
    ids=["new headline", "pun", "headline in body", "byline", "house style", "dateline"],
)
def test_a_real_story_is_a_copy_under_a_new_headline_or_with_small_edits(title, body):
    original = "Harbour bridge shut for repairs"
    assert sets_of((original, f"{original}\n\n{BRIDGE}"), (title, body)) == [1, 1]
