"""Model files to CPU meshes, against assimp: models.py [MILLIONS_OF_TRIANGLES...]. See import.c."""
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[2] / "build/bench_import"

with tempfile.TemporaryDirectory() as folder:
    sys.exit(subprocess.call([PROGRAM, folder, *(sys.argv[1:] or ["1", "10"])]))
