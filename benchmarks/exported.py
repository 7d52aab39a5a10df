"""Time and peak memory of an exported scene model on a LAS file, on one thread, without pcseg.

python benchmarks/exported.py MODEL.onnx SCAN.laz
"""

import json
import resource
import sys
import time
from pathlib import Path

import laspy
import numpy as np
import onnxruntime

sys.path.append(str(Path(__file__).parents[1] / "examples"))
from onnx_inputs import scene_inputs


def main(model: str, path: str) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, scan = onnxruntime.InferenceSession(model, options), laspy.read(path)
    preprocessing = json.loads(session.get_modelmeta().custom_metadata_map["preprocessing"])
    names = ["x", "y", "z", "intensity", "return_number", "number_of_returns"]
    start = time.process_time()
    pos, feat, _ = scene_inputs({name: np.asarray(scan[name]) for name in names}, preprocessing)
    prepared = time.process_time()
    session.run(None, dict(pos=np.float32(pos[None]), feat=feat[None]))
    print(
        f"{len(scan.points):,} points in {len(pos):,} voxels: inputs {prepared - start:.2f} s, "
        f"graph {time.process_time() - prepared:.1f} s, "
        f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
