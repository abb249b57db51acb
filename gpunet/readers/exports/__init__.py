"""Records of works with their references, from bibliographic databases."""
