"""Django's database backends, made to give up on a server that is hung or a file that is locked."""
