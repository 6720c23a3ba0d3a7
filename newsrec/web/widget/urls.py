"""The widget's routes, under /api/v1/widget."""

from django.urls import path

from newsrec.web.widget import views

urlpatterns = [
    path("pass", views.WidgetPassView.as_view()),
    path("picks", views.WidgetPicksView.as_view()),
    path("events", views.WidgetEventsView.as_view()),
    path("erase", views.WidgetEraseView.as_view()),
]
