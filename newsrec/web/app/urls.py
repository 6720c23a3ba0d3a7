"""The app's routes."""

from django.urls import path, register_converter
from django.urls.converters import IntConverter, StringConverter

from newsrec.web.app.views import (
    accounts,
    article,
    controls,
    explore,
    front,
    highlights,
    library,
    notifications,
    people,
    reactions,
    search,
    sections,
)


class _Number(IntConverter):
    regex = "[0-9]{1,9}"  # any more wouldn't fit the stores' integers


class _Label(StringConverter):
    regex = r"[\s\S]+"  # a category may hold a slash, or a line break


register_converter(_Number, "number")
register_converter(_Label, "label")

urlpatterns = [
    path("", front.front, name="front"),
    path("hot", front.hot, name="hot"),
    path("explore", explore.explore, name="explore"),
    path("people", people.discover, name="people"),
    path("people/<slug:name>", people.own_list, name="own-list"),
    path("person/<label:handle>", people.person, name="person"),
    path("relate", people.relate, name="relate"),
    path("notifications", notifications.listed, name="notifications"),
    path("notifications/push", notifications.push, name="push"),
    path("notifications/<number:number>", notifications.opened, name="notification"),
    path("sections", sections.sections, name="sections"),
    path("sections/<label:value>", sections.section, name="section"),
    path("search", search.search, name="search"),
    path("saved", library.saved, name="saved"),
    path("history", library.history, name="history"),
    path("following", library.following, name="following"),
    path("articles/<number:number>", article.article, name="article"),
    path("articles/<number:number>/unfollow", reactions.unfollow, name="unfollow"),
    path("react", reactions.react, name="react"),
    path("seen", reactions.seen, name="seen"),
    path("dwell", reactions.dwell, name="dwell"),
    path("cookie-check", reactions.cookie_check, name="cookie-check"),
    path("you", controls.you, name="you"),
    path("you/choices", controls.choose, name="choose"),
    path("you/languages", controls.languages, name="languages"),
    path("you/profiling", controls.profiling, name="profiling"),
    path("you/highlights", highlights.highlights, name="highlights"),
    path("you/social", people.set_up, name="social"),
    path("you/download", controls.download, name="download"),
    path("you/erase", controls.erase, name="erase"),
    path("sign-up", accounts.sign_up, name="sign-up"),
    path("sign-in", accounts.sign_in, name="sign-in"),
    path("sign-out", accounts.sign_out, name="sign-out"),
    path("reset", accounts.reset, name="reset"),
    path("reset/<number:number>/<slug:token>", accounts.new_password, name="new-password"),
    path("language/<slug:code>", controls.language, name="language"),
]
