"""The types that the stages share, the live counters, and the decorator of kernels."""
