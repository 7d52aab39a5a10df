"""The colours of classes, which depend on the class's number alone."""

import colorsys

import numpy as np

UNLABELLED = (150, 150, 150)
RIGHT = (205, 212, 218)
WRONG = (220, 30, 40)

# No grey, which means unlabelled. The first are the easiest to tell apart.
_FIRST = (
    "2f7ed8 f28e1c 3aa655 d6336c 8558c9 f2d21b 1fc2c9 8c5a32 f7a1d0 a6d854 "
    "1b3a7a ffc78f 0b6b57 8f1230 c7b3f5 8a8a12 a5dcf5 e8503a d633d6 9cf0c8"
)


def class_colours(count: int) -> np.ndarray:
    """(count + 1, 3) uint8. The last row, which label -1 picks, is for unlabelled points."""
    colours = [tuple(bytes.fromhex(code)) for code in _FIRST.split()][:count]
    for number in range(len(colours), count):
        # Steps of the golden ratio keep neighbouring classes far apart in hue.
        hue, lightness = number * 0.618034 % 1, (0.35, 0.5, 0.68)[number % 3]
        colours.append(tuple(round(255 * c) for c in colorsys.hls_to_rgb(hue, lightness, 0.7)))
    return np.array([*colours, UNLABELLED], np.uint8)
