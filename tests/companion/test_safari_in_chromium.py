"""Safari keeps the screen on, and speaks, only after a tap. Stand-ins make Chromium as strict."""

from tests.companion.night.host import Host
from tests.vision.samples import FOLDER

AS_SAFARI = """
window.granted = { refusals: 0, locks: 0, spoken: [] };
const inTap = () => window.event?.type === "click";
navigator.wakeLock.request = async () => {
  if (inTap()) return granted.locks++, new EventTarget();
  granted.refusals++;
  throw new DOMException("", "NotAllowedError");
};
let maySpeak = false;
speechSynthesis.getVoices = () => [];
speechSynthesis.speak = (words) => {
  if (!(maySpeak ||= inTap())) return granted.refusals++;
  if (!words.text) return;
  granted.spoken.push(words.text);
  words.dispatchEvent(new Event("start"));
};
localStorage.setItem("live-speak", "true");
"""


def eventually(page, condition):
    """Playwright's own wait needs `eval`, which the pages forbid."""
    assert any(page.evaluate(condition) or page.wait_for_timeout(100) for _ in range(600))


def test_a_night_keeps_the_screen_on_from_the_first_tap(page, client, database):
    Host(client, database).start()
    page.add_init_script(AS_SAFARI)
    page.goto("/poker/nights/1")
    eventually(page, "granted.refusals")
    page.locator(".seat").first.tap()
    eventually(page, "granted.locks === 1")


def test_a_hint_that_could_not_be_spoken_is_spoken_at_the_first_tap(page, client):
    assert client.post("/patience/pictures", data=(FOLDER / "patience.jpg").read_bytes()).status_code == 303
    page.add_init_script(AS_SAFARI)
    page.goto("/patience/live")
    eventually(page, "granted.refusals")
    for _ in range(2):
        page.locator("#hint-move").tap()
    (spoken,) = page.evaluate("granted.spoken")
    assert spoken.split()[0] == page.locator("#hint-move").text_content().split()[0]
