"""A browser's tab, worked as a person would: by what it shows."""

import base64
import time
from pathlib import Path

from tests.browsers.drivers import ELEMENT, eventually

SCREENSHOTS = Path(__file__).parents[2] / "build" / "screenshots"
BETWEEN_TAPS_SECONDS = 0.45  # or the second is half of a double tap
TAB, ENTER, SHIFT = "\ue004", "\ue007", "\ue008"
MOST_TABS = 150
CONTROLS = "a, button, label, summary"

FIND = """
const [selector, words] = arguments;
if (document.readyState !== "complete" || document.querySelector("[aria-busy=true]")) return null;
const wordsOf = (each) => `${each.getAttribute("aria-label")} ${each.textContent}`.replace(/\\s+/g, " ");
const fits = (each) => each.getClientRects().length && wordsOf(each).includes(words);
return [...document.querySelectorAll(selector)].find(fits) ?? null;
"""
FOCUS = """
const [target] = arguments, focused = document.activeElement;
if (target.contains(focused)) return getComputedStyle(target).outlineStyle === "none" ? "unseen" : "seen";
return focused.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING ? "before" : "after";
"""


class Tab:
    """With `by_keyboard`, a control is reached by Tab alone, and must then show that it has the focus."""

    def __init__(self, send, root, name, *, by_keyboard=False):
        self.send, self.root, self.name, self.by_keyboard = send, root, name, by_keyboard

    def go(self, path):
        self.send("go", url=self.root + path)

    def run(self, script, *arguments):
        return self.send("run", script=script, args=arguments)

    def see(self, selector, words=""):
        return eventually(lambda: self.run(FIND, selector, words), f"{selector} that says {words!r}")

    def tap(self, words="", selector=CONTROLS):
        target = self.see(selector, words)
        time.sleep(BETWEEN_TAPS_SECONDS)
        if self.by_keyboard:
            self._tab_to(target)
            self.press(" " if self.run("return arguments[0].matches('label, input')", target) else ENTER)
        else:
            self.run("arguments[0].scrollIntoView({ block: 'center' })", target)
            self.send("click", id=target[ELEMENT])

    def fill(self, selector, text):
        target = self.see(selector)
        if self.by_keyboard:
            self._tab_to(target)
        self.run("arguments[0].focus(), arguments[0].select()", target)
        self.press(text)

    def choose(self, selector, path):
        """The system's file dialog is beyond WebDriver."""
        self.send("type", id=self.see(selector)[ELEMENT], text=str(path))

    def press(self, keys, holding=""):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        if holding:
            strokes = [{"type": "keyDown", "value": holding}, *strokes, {"type": "keyUp", "value": holding}]
        self.send("act", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def check_looks(self, page):
        """Saves a screenshot for a person to look at, and fails if the page scrolls sideways."""
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        # WebKit takes its screenshot at the next repaint, which a page at rest would never have.
        self.run("document.body.animate({ opacity: [0.99, 1] }, 20_000)")
        (SCREENSHOTS / f"{page}-{self.name}.png").write_bytes(base64.b64decode(self.send("shoot")))
        assert (
            self.run("const page = document.documentElement; return page.scrollWidth - page.clientWidth") <= 1
        )

    def _tab_to(self, target):
        for _ in range(MOST_TABS):
            focus = self.run(FOCUS, target)
            if focus not in ("before", "after"):
                assert focus == "seen"
                return
            self.press(TAB, holding=SHIFT if focus == "after" else "")
        raise AssertionError("Tab never reaches it")
