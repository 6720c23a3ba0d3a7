"""What decides a reader's policy: editors' rules, tuned settings and experiments' arms."""
