"""What reaches readers away from the page: push notifications and e-mail highlights."""
