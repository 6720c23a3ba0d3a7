"""The follow graph as arrays: what the nightly job computes, and how a day's changes merge in."""
