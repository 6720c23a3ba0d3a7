"""The two recommenders that store their lists ahead of time: the SQL rule and ALS."""
