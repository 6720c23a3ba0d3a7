"""The widget's routes, under /api/v1."""

from django.urls import path

from newsrec.web.widget import script, views

urlpatterns = [
    path("widget.js", script.script),
    path("widget/pass", views.Pass.as_view()),
    path("widget/picks", views.Picks.as_view()),
    path("widget/events", views.Events.as_view()),
    path("widget/erase", views.Erase.as_view()),
]
