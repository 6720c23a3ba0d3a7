"""The Django project: the stores, jobs, API and pages around the engine."""

__version__ = "0.1.0"
