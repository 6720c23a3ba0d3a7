"""Running an installation: its processes, its checks, its backups and the demo."""
