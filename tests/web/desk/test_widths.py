"""The desk's tables can be read whole, on a phone and on a laptop."""

from playwright.sync_api import expect

from newsrec.base.config import config
from tests.web.app.browsing import served_under_a_prefix
from tests.web.desk.staff import number_of, words_of
from tests.web.desk.test_every_route import things

# The text of each cell that is cut short, or that has to be scrolled to.
HIDDEN = """() => [...document.querySelectorAll("#main td")].filter((cell) => {
    const edge = (cell.closest(".card") ?? document.body).getBoundingClientRect().right;
    const cut = Math.max(cell.scrollWidth - cell.clientWidth,
        cell.scrollHeight - cell.clientHeight);
    return cut > 1 || cell.getBoundingClientRect().right > Math.min(edge, innerWidth);
}).map((cell) => cell.textContent)"""


def test_a_table_is_stacked_only_where_it_does_not_fit(
    site, ada, roll_up, browser, configure, settings
):
    things(site, ada.user)
    variants = [{"name": name, "title": f"{name}: a long headline " * 4} for name in "ab"]
    site.http.put("/articles/a001/headlines", json={"variants": variants})
    roll_up()
    paths = ("newsrec/auditentry/", "reports/", f"articles/{number_of('a001')}/headlines/")
    with served_under_a_prefix(configure, settings):
        context, origin = browser.new_context(), config().origin
        context.route(lambda url: not url.startswith(origin), lambda route: route.abort())
        session = ada.client.cookies[settings.SESSION_COOKIE_NAME]
        context.add_cookies([{"name": session.key, "value": session.value, "url": origin}])
        page = context.new_page()
        for path in paths:
            page.goto(f"{config().address}desk/{path}")
            for width, stacked in ((1300, 0), (390, 1)):
                page.set_viewport_size({"width": width, "height": 800})
                expect(page.locator("table.stacked")).to_have_count(stacked)
                assert page.evaluate(HIDDEN) == [], (path, width)
        expect(page.locator("[data-label='Chance best']")).to_have_text(["50%", "50%"])
        context.close()


def test_what_a_role_may_do_is_under_its_menu_and_not_cut_short_in_it(ada):
    for path, said in (("people/", "Viewer: looks"), ("keys/", "Public: the widget only")):
        answer = ada.get(path)
        assert all(name.isalpha() for _, name in answer.context["form"].fields["role"].choices)
        assert said in words_of(answer).replace(" :", ":")
