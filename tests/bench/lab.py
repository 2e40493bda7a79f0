"""The layout lab on a million vertices: a repack against moderngl's upload from a list, and fit against a repack.

The contestants run in turn, several times over, and each keeps its median.
"""
import argparse
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMMANDS = [
    [HERE.parent.parent / "build/vaolab", "check", HERE / "scenes/lab.lua"],
    [sys.executable, HERE / "peers/with_moderngl.py", "w6_array"],
]

# What is timed, what it is held against, and the most that their ratio may be.
ROWS = [
    ("repack", "w6_array", "Repack to 12 bytes, against moderngl's upload", 1),
    ("fit", "repack", "Fit, against a repack", 20),
    ("fit_impossible", "repack", "Fit within an impossible stride, against a repack", 20),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    times = {}
    for command in COMMANDS * parser.parse_args().runs:
        run = subprocess.run(command, text=True, capture_output=True)
        if run.returncode:
            sys.exit(run.stderr)
        for name, ms in map(str.split, run.stdout.splitlines()):
            times.setdefault(name, []).append(float(ms))
    print("| Work | ms | Against, ms | Ratio (at most) |\n|---|--:|--:|---|")
    for name, baseline, title, limit in ROWS:
        ours, theirs = statistics.median(times[name]), statistics.median(times[baseline])
        verdict = "" if ours <= theirs * limit else ", missed"
        print(f"| {title} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} ({limit}{verdict}) |")


main()
