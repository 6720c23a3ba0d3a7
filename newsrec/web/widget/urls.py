"""The widget's routes, under /api/v1/widget."""

from django.urls import path

from newsrec.web.widget import views

urlpatterns = [
    path("pass", views.Pass.as_view()),
    path("picks", views.Picks.as_view()),
    path("events", views.Events.as_view()),
    path("erase", views.Erase.as_view()),
]
