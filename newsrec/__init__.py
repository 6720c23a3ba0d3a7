"""The Django project: stores, actions, jobs, API and pages around the engine."""

__version__ = "0.1.0"
