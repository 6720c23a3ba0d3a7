"""The WSGI application of the running test's site, for a server or a client of the test's own."""


def current_application():
    from tests.support.fixtures import Site  # only once Django is set up

    return Site.current.application()
