"""The social graph: who follows, blocks or mutes whom, and what friends liked."""
