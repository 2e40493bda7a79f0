"""The overlay's own cost a frame, closed and with each panel open: see overlay.c. It takes a size, as WxH."""
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.exit(subprocess.call([Path(__file__).resolve().parents[2] / "build/bench_overlay", *sys.argv[1:]]))
