"""Each figure is a function that draws on the axes given, or on new ones, and returns them."""
