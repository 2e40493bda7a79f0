"""Saves as editors make them, and files as people write them."""

import os
import signal
import time

from live_support import FIRST_LEVEL, TEMPLATES, StripesCase, content
from support import wait_until


def in_place(path, data):
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()


def rename_over(path, data):
    draft = path.with_name("draft")
    draft.write_bytes(data)
    draft.replace(path)


def delete_then_create(path, data):
    path.unlink()
    time.sleep(0.03)
    path.write_bytes(data)


def truncate_then_write(path, data):
    with open(path, "wb") as file:
        time.sleep(0.03)
        file.write(data)


def keep_the_time(path, data):
    before = path.stat()
    in_place(path, data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


class Saves(StripesCase):
    def while_stopped(self, action):
        """On a busy machine, only this makes sure that steps follow each other as closely as an editor's."""
        self.session.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.session.process.pid, os.WUNTRACED)
        action()
        self.session.process.send_signal(signal.SIGCONT)

    def check_way(self, save):
        self.start_scene()
        for name in ("scene.lua", "level.glsl"):
            save(self.folder / name, content(name, 255, "%"))
            self.assertIn(self.expect_unchanged()["code"], ("script-syntax", "shader-compile"))
            for level in (20, 30):
                save(self.folder / name, content(name, level))
                self.expect_new(name, level)
        self.assertEqual([self.count(kind) for kind in ("loaded", "relinked", "error")], [3, 2, 2])

    def test_in_place(self):
        self.check_way(lambda path, data: self.while_stopped(lambda: in_place(path, data)))

    def test_rename_over(self):
        self.check_way(rename_over)

    def test_delete_then_create(self):
        self.check_way(delete_then_create)

    def test_truncate_then_write(self):
        self.check_way(truncate_then_write)

    def test_with_the_old_size_and_time(self):
        self.check_way(lambda path, data: self.while_stopped(lambda: keep_the_time(path, data)))

    def test_every_file_is_followed(self):
        self.start_scene()
        for level, name in enumerate(TEMPLATES, 100):
            self.save_good(name, level)

    def test_the_second_of_two_quick_saves_wins(self):
        self.start_scene()
        for level, gap in enumerate((0, 0.001, 0.003, 0.006, 0.009, 0.012, 0.015), 20):
            for name in ("level.lua", "level.glsl"):
                self.write(name, content(name, 99))
                time.sleep(gap)
                self.write(name, content(name, level))
                self.levels[name] = level
                wait_until(lambda: self.state()["stripes"] == list(self.levels.values()), "the second save shows")

    def test_several_files_at_once_are_one_reload(self):
        self.start_scene()
        self.while_stopped(lambda: [self.write(name, content(name, 50)) for name in TEMPLATES])
        self.levels = dict.fromkeys(TEMPLATES, 50)
        self.expect_new("scene.lua", 50)
        self.save_good("level.glsl", 60)
        self.assertEqual((self.count("loaded"), self.count("relinked")), (2, 1))

    def test_through_symbolic_links(self):
        self.write_scene()
        for name in ("scene.lua", "level.lua", "level.glsl"):
            (self.folder / name).unlink()
            (self.folder / name).symlink_to(self.write(f"real/{name}", content(name, FIRST_LEVEL)))
        self.open_scene()
        for name in ("scene.lua", "level.lua", "level.glsl"):
            self.write(f"real/{name}", content(name, 255, "%"))
            self.expect_unchanged()
            self.write(f"real/{name}", content(name, 20))
            self.expect_new(name, 20)
            (self.folder / "link").symlink_to(self.write(f"other/{name}", content(name, 30)))
            (self.folder / "link").replace(self.folder / name)
            self.expect_new(name, 30)

    def test_a_file_that_stays_deleted_or_empty_keeps_the_picture(self):
        self.start_scene()
        for name, spoil, code in (("scene.lua", os.unlink, "file-missing"), ("level.glsl", os.unlink, "file-missing"),
                                  ("scene.lua", lambda path: os.truncate(path, 0), "script-empty"),
                                  ("stripes.frag", lambda path: os.truncate(path, 0), None)):
            spoil(self.folder / name)
            self.expect_unchanged(code)
            self.save_good(name, self.levels[name] + 1)

    def test_a_missing_file_is_watched(self):
        self.start_scene()
        for name, addition, missing, data in (
            ("scene.lua", "require 'later'", "later.lua", b"return 1"),
            ("scene.lua", "require 'deep.er'", "deep/er/init.lua", b"return 1"),
            ("scene.lua", "dofile 'done.lua'", "done.lua", b"return 1"),
            ("scene.lua", "assert(io.open 'data.txt'):close()", "data.txt", b"1"),
            ("scene.lua", "vl.image 'later.tga'", "later.tga", content("level.tga", 1)),
            ("scene.lua", "vl.model 'later.ply'", "later.ply", content("level.ply", 1)),
            ("level.glsl", '#include "later.glsl"', "later.glsl", b"// here"),
        ):
            self.save_bad(name, addition)
            self.write(missing, data)
            self.expect_new(name, 255)
            self.save_good(name, FIRST_LEVEL)

    def test_line_ends_marks_and_odd_paths(self):
        self.folder /= "my scènes ✓"
        self.write_scene()
        self.open_scene(scene=self.folder / "scene.lua")
        forms = (lambda text: text.replace(b"\n", b"\r\n"), lambda text: b"\xef\xbb\xbf" + text, bytes.rstrip)
        for level, form in enumerate(forms, 20):
            for name in ("scene.lua", "level.lua", "stripes.vert", "level.glsl"):
                broken = content(name, level, "%%\n")
                self.write(name, form(broken))
                error = self.expect_unchanged()
                self.assertEqual((error["file"], error["line"]), (str(self.folder / name), broken.count(b"\n")))
                self.write(name, form(content(name, level)))
                self.expect_new(name, level)

    def test_what_a_script_writes_sets_off_no_reload(self):
        self.start_scene()
        self.write("made.txt", "0")
        writes = "local file = io.open('made.txt', 'w') file:write(vl.clock()) file:close() "
        self.save_good("scene.lua", 20, writes + "io.open('made.txt'):close()")
        self.save_bad("scene.lua", writes + "error 'stop'")
        self.assertIsNone(self.session.next_event(0.2))
