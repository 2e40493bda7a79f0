"""The examples in a real window."""

from support import Case, SOURCE, display, read_png, wait_until


class Examples(Case):
    def open(self, name):
        session = self.start(SOURCE / f"scripts/{name}.lua", "--size", "320x180", env=display().env)
        session.wait_for("loaded")
        return session, display().window(session)

    def test_still_scenes_look_as_they_do_headless(self):
        for name in ("triangle", "packed", "modes"):
            with self.subTest(name):
                session, window = self.open(name)
                self.vaolab("render", SOURCE / f"scripts/{name}.lua", "--size", "320x180", "-o", "headless.png")
                headless = self.picture("headless.png")
                wait_until(lambda: display().screenshot(window) == headless, "the window shows the picture")
                session.stop()

    def test_turning_scenes_turn(self):
        for name in ("demo", "cube", "quad", "relink"):
            with self.subTest(name):
                session, window = self.open(name)
                corner, seen = read_png(SOURCE / f"tests/golden/{name}.png").pixel(0, 0), set()

                def three_pictures_were_seen():
                    picture = display().screenshot(window)
                    if picture.pixel(0, 0) == corner and len(picture.colors()) > 500:
                        seen.add(picture.data)
                    return len(seen) >= 3

                wait_until(three_pictures_were_seen, "the picture moves")
                session.stop()
