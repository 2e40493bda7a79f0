"""A day of editing. SOAK_SAVES=2000 runs it in full, with a context loss after every tenth save."""

import os
import random
import re
import sys
from pathlib import Path

from live_support import LOSING, MISTAKES, TEMPLATES, StripesCase, content
from support import SANITIZED

SAVES = int(os.environ.get("SOAK_SAVES", 40))
WARM_UP = max(SAVES // 10, 20)


class Soak(StripesCase):
    def edit(self, rng, number):
        name = rng.choice(sorted(TEMPLATES))
        if number % 10 == 9:
            self.save_good("scene.lua", rng.randrange(255), LOSING)
            self.expect_new("scene.lua", self.levels["scene.lua"], "context_restored")
            self.save_good("scene.lua", self.levels["scene.lua"])
            return
        if rng.random() < 0.5 and name in MISTAKES:
            self.save_bad(name, *rng.choice(MISTAKES[name]))
        elif rng.random() < 0.5 and name not in MISTAKES:
            self.write(name, content(name, 255)[: rng.randrange(1, 18)])
            self.expect_unchanged()
        self.save_good(name, rng.randrange(255))

    def memory(self):
        """Ours, and the whole process's with the driver's."""
        self.save_good("scene.lua", 1)
        status = Path(f"/proc/{self.session.process.pid}/status").read_text()
        return self.last_state["stats"]["memory_bytes"], int(re.search(r"VmRSS:\s*(\d+)", status)[1]) << 10

    def test_objects_and_memory_stay_level(self):
        rng = random.Random(3)
        self.start_scene()
        # A stack overflow takes more memory than anything else, which the allocator then keeps.
        for addition, code in MISTAKES["scene.lua"]:
            self.save_bad("scene.lua", addition, code)
        self.save_good("scene.lua", 1)
        for number in range(WARM_UP):
            self.edit(rng, number)
        before = self.memory()
        for number in range(SAVES):
            self.edit(rng, number)
        after = self.memory()
        counts = {kind: self.count(kind) for kind in ("loaded", "relinked", "error", "context_restored")}
        print(f"{counts}; own and resident bytes went from {before} to {after}", file=sys.stderr)
        self.assertLess(after[0], before[0] * 1.05)
        # The sanitizer holds freed memory back, but reports leaks at a clean exit.
        if not SANITIZED:
            self.assertLess(after[1], before[1] * 1.05)
        self.write("scene.lua", 'require("vaolab").quit()')
        self.assertEqual(self.session.stop(None), 0)
