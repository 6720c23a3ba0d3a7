"""The `site` fixture's application for a client in another process, which can't settle it."""


def settling(site):
    """Returns the application, which does after each PUT what two seconds would do."""
    application = site.application()

    def answer(environ, start_response):
        body = application(environ, start_response)
        if environ["REQUEST_METHOD"] == "PUT":
            site.settle()
        return body

    return answer
