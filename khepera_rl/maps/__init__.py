"""World files, and the geometry that they describe."""
