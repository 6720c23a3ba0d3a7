"""A recommender that is one SQL file, which a team can read and replace."""
