"""The functions that write. Views, tasks and commands validate, then call one of these."""
