"""The social graph: who follows whom, whom to follow, and what friends liked."""
