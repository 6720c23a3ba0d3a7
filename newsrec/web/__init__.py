"""Everything that is served over HTTP. Views validate, and then call a capability."""
