"""Every Lua function is called with what it must not take. ABUSE_SEED and ABUSE_ROUNDS make a longer hunt."""

import os
import shutil
import sys

from live_support import content
from support import SOURCE, Case


class Abuse(Case):
    def test_always_an_error_and_never_a_crash_or_a_leak(self):
        shutil.copytree(SOURCE / "tests/cli/abuse", self.folder, dirs_exist_ok=True)
        self.write("model.ply", content("level.ply", 1))
        result = self.vaolab("check", "main.lua", "--size", "8x8", "--script-memory", 64, "--script-timeout", 0, "--",
                             os.environ.get("ABUSE_SEED", 8), os.environ.get("ABUSE_ROUNDS", 4))
        print(result.stdout, file=sys.stderr)
