from django.urls import path

from newsrec.web import front

urlpatterns = [
    path("", front.front_page, name="front"),
    path("act", front.act, name="act"),
]
