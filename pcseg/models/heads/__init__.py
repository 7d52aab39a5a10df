"""From the levels to logits."""
