"""For tests of the overlay: a window to act on, and a way to read its text."""

import ctypes
import os

from support import Case, display, wait_until

# Colours of lua/vaolab/inspector/theme.lua.
PANEL, RAISED, BRIGHT, TEXT, DIM = 0x14171C, 0x1C2027, 0xF4F6FA, 0xD0D6E0, 0x8E98A9
CHANGE, BAD_GROUND, BAD_LINE = 0xFFC15C, 0x2A1518, 0x4A1E24

# In a window of 800x600, the panel's width, and how far the picture moves left to clear it.
DOCK = 458
SHIFT = DOCK // 2

SAMPLE = """
    local vl = require "vaolab"
    local text, color, ground, size, bold = table.unpack(vl.args)
    local sheet = require("vaolab.ui").sheet(math.tointeger(size))
    sheet:box(0, 0, 2000, 100, math.tointeger(ground))
    sheet:text(0, 0, text, math.tointeger(color), nil, bold == "True")
"""


def rgb(color):
    return tuple(color.to_bytes(3, "big"))


def row(picture, y, left=0, right=None):
    return picture.data[4 * (y * picture.width + left) : 4 * (y * picture.width + (right or picture.width))]


def find(picture, part):
    """Where `part` is in the picture, or None."""
    rows = [row(part, y) for y in range(part.height)]
    inked = [y for y, each in enumerate(rows) if each != rows[0]]
    key = inked[len(inked) // 2]
    start = -1
    while (start := picture.data.find(rows[key], start + 1)) >= 0:
        y, x = divmod(start // 4, picture.width)
        if all(row(picture, y + each - key, x, x + part.width) == rows[each] for each in inked):
            return x, y - key
    return None


class OverlayCase(Case):
    def open(self, *arguments):
        self.screen = display()
        self.screen.xdotool("mousemove", 1270, 790)
        self.session = self.start(*arguments, env=self.screen.env)
        self.session.wait_for("loaded")
        self.focus()

    def focus(self):
        self.window = self.screen.window(self.session)
        self.screen.xdotool("windowfocus", "--sync", self.window)

    def press(self, key, event="inspector", **fields):
        """Presses a key, and waits for the event that it must cause."""
        self.screen.xdotool("key", key)
        return self.session.wait_for(event, **fields)

    def click(self, x, y):
        self.screen.xdotool("mousemove", "--window", self.window, x, y, "click", 1)

    def drag(self, x, y, to_x, to_y):
        move = ("mousemove", "--window", self.window)
        self.screen.xdotool(*move, x, y, "mousedown", 1, *move, to_x, to_y, "mouseup", 1)

    def see(self, condition, what):
        """Waits until the window's picture meets the condition, and gives its value."""
        return wait_until(lambda: condition(self.screen.screenshot(self.window)), what)

    def see_color(self, x, y, color):
        self.see(lambda picture: picture.pixel(x, y)[:3] == tuple(color), f"the pixel at {x}, {y} is {color}")

    def sample(self, text, color=TEXT, ground=PANEL, bold=False, size=12, alpha=255):
        """The text as the overlay would paint it."""
        self.write("sample.lua", SAMPLE)
        width, colors = len(text) * round(size * 1233 / 2048), (color << 8 | alpha, ground << 8 | 255)
        options = ("--size", f"{width}x{size * 3 // 2}", "-o", "sample.png")
        self.vaolab("render", "sample.lua", *options, "--", text, *colors, size, bold)
        return self.picture("sample.png")

    def read(self, text, *style, **options):
        """Waits until the window shows this text, and gives its place."""
        part = self.sample(text, *style, **options)
        return self.see(lambda picture: find(picture, part), f'the window shows "{text}"')


class _Event(ctypes.Structure):
    """Xlib's XClientMessageEvent and XSelectionRequestEvent start alike."""

    _fields_ = [("type", ctypes.c_int), ("serial", ctypes.c_ulong), ("sent", ctypes.c_int),
                ("display", ctypes.c_void_p), ("words", ctypes.c_ulong * 20)]


def drop(screen, window, path):
    """Drops a file on a window as a file manager does, by the XDND protocol."""
    client_message, selection_request, selection_notify = 33, 30, 31
    x11, word = ctypes.CDLL("libX11.so.6"), ctypes.c_ulong
    x11.XOpenDisplay.restype = ctypes.c_void_p
    server = ctypes.c_void_p(x11.XOpenDisplay(screen.env["DISPLAY"].encode()))
    source = x11.XCreateSimpleWindow(server, word(x11.XDefaultRootWindow(server)), 0, 0, 1, 1, 0, word(0), word(0))

    def atom(name):
        return x11.XInternAtom(server, name.encode(), False)

    def send(kind, *words):
        x11.XSendEvent(server, word(int(window)), False, word(0), ctypes.byref(_Event(kind, words=words)))

    def receive(kind):
        event = _Event()
        wait_until(lambda: x11.XCheckTypedEvent(server, kind, ctypes.byref(event)), "the window answers the drop")
        return event.words

    x11.XSetSelectionOwner(server, word(atom("XdndSelection")), word(source), word(0))
    send(client_message, int(window), atom("XdndEnter"), 32, source, 5 << 24, atom("text/uri-list"))
    send(client_message, int(window), atom("XdndDrop"), 32, source)
    _, requestor, selection, target, place = receive(selection_request)[:5]
    uri = os.fsencode(path.as_uri()) + b"\r\n"
    x11.XChangeProperty(server, word(requestor), word(place), word(target), 8, 0, uri, len(uri))
    send(selection_notify, requestor, selection, target, place)
    receive(client_message)
    x11.XCloseDisplay(server)
