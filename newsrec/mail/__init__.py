"""What every mail shares: its headers, its way to the mail server, and the server's replies."""
