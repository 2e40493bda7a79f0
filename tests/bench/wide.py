"""Each feature at a usual size and at ten times that: wide.py [CASE...]. Nothing should grow much more than tenfold.

The driver draws nothing (GALLIUM_NOOP=1), so these are the host's own costs, Lua included.
"""
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
VAOLAB = HERE.parent.parent / "build/vaolab"
# With its thread, Mesa 22's no-op driver overruns its own pool of transfers, and crashes after a few hundred uploads.
ENVIRONMENT = {**os.environ, "GALLIUM_NOOP": "1", "GALLIUM_THREAD": "0"}
SIZES = {
    "still": 100000, "moving_camera": 100000, "two_move": 100000, "all_move": 10000, "all_move_in_bulk": 10000,
    "all_recoloured": 10000, "deep_chain": 5000, "deep_chain_read_back": 1000, "add_and_remove": 10000,
    "hide_and_show": 10000, "distinct_meshes": 2000, "blended": 10000, "no_depth_test": 10000,
    "default_program": 10000, "distinct_textures": 500, "passes": 100, "mesh_set": 100000, "mesh_set_packed": 100000,
    "mesh_set_one_vertex": 100000, "instances_grow": 1000, "instances_set": 10000, "png_sequence": 10,
}


def measure(case, size):
    """Gives the load time and the frame time in milliseconds."""
    if case == "png_sequence":
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            subprocess.run([VAOLAB, "render", HERE.parent.parent / "scripts/wave.lua", "--frames", str(size), "-o",
                            f"{folder}/%04d.png"], check=True, stderr=subprocess.DEVNULL)
            total = (time.perf_counter() - start) * 1000
            return total, total / size
    command = [VAOLAB, "bench", HERE / "scenes/wide.lua", "--json", "--frames", "15", "--script-timeout", "0", "--",
               case, str(size)]
    done = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT)
    if done.returncode:
        sys.exit(done.stderr)
    result = json.loads(done.stdout)
    return result["load_ms"], result["frame_ms"]


print("| Case | Size | Load (ms) | at 10x | Frame (ms) | at 10x |\n|---|--:|--:|--:|--:|--:|")
for name in sys.argv[1:] or SIZES:
    (load, frame), (large_load, large_frame) = measure(name, SIZES[name]), measure(name, SIZES[name] * 10)
    print(f"| {name.replace('_', ' ')} | {SIZES[name]:,} | {load:.0f} | {large_load:.0f} | {frame:.3f} | "
          f"{large_frame:.3f} |", flush=True)
