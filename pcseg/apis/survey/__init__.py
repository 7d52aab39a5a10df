"""Look at a user's files, and decide how to train on them."""
