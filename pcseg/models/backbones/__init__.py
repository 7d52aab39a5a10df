"""Lists of stages, from the input to ever fewer points."""
