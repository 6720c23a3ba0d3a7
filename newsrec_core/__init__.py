"""The few types that the stages share."""
