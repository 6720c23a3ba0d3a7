"""Groups articles into running stories."""
