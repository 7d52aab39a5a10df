"""Building blocks of backbones, necks and heads."""
