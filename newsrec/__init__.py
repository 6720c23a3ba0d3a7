"""The Django project: stores, actions, jobs, API and pages around the engine."""
