"""The layers that a request passes through between the web server and Django."""
