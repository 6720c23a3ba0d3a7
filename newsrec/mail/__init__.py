"""The parts that every mail shares: its headers, SMTP, and reading the server's replies."""
