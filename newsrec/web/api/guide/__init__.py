"""What makes the OpenAPI document teach: an introduction, groups in order, and examples."""
