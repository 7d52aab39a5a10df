"""Label a table of points with an exported model, using onnxruntime and NumPy alone.

    python onnx_label.py model.onnx scan.csv labels.txt [CATEGORY]

The table's first line names its columns: x,y,z and, for example, intensity. It serves the default
models of `pcseg init`, and needs onnx_inputs.py beside it.
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from onnx_inputs import needed, require, scene_inputs, shape_views


def label(model, fields, category=None):
    """Each point's code or, from a classifier, the class's name.

    Args:
        model: The path of the .onnx file.
        fields: (N,) arrays by name, among them x, y and z.
        category: The kind of shape, for a part model.
    """
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    meta = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}
    require(task=meta["task"] in ("scene", "part", "classification"), dataset=meta["preprocessing"])
    codes, kind = np.array(meta["codes"]), 0
    if meta["task"] == "part":
        if category not in meta["categories"]:
            raise ValueError(f"The category must be one of {meta['categories']}.")
        kind = meta["categories"].index(category)

    def logits(pos, feat):
        batch = dict(pos=np.float32(pos[None]), feat=feat[None], category=np.int64([kind]))
        return session.run(None, {x.name: batch[x.name] for x in session.get_inputs()})[0][0]

    if meta["task"] == "scene":
        pos, feat, voxel_of_point = scene_inputs(fields, meta["preprocessing"])
        return codes[logits(pos, feat).argmax(1)[voxel_of_point]]
    views = shape_views(fields, meta["preprocessing"], cover=meta["task"] == "part")
    if meta["task"] == "classification":
        return np.array(
            [meta["classes"][sum(logits(pos, feat) for _, pos, feat in views).argmax()]]
        )
    parts = meta["parts"][kind]  # a shape has the parts of its own category only
    votes = np.zeros((len(needed("x", fields)), len(parts)))
    for rows, pos, feat in views:
        own = logits(pos, feat)[:, parts]
        odds = np.exp(own - own.max(1, keepdims=True))
        votes[rows] += odds / odds.sum(1, keepdims=True)
    return codes[parts][votes.argmax(1)]


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    model, scan, out, *category = sys.argv[1:]
    if Path(out).exists():
        sys.exit(f"{out} exists, and would be lost.")
    table = np.genfromtxt(scan, delimiter=",", names=True, ndmin=1, encoding="utf-8-sig")
    fields = {name: table[name] for name in table.dtype.names}
    np.savetxt(out, label(model, fields, *category), fmt="%s", encoding="utf-8")
