"""The game page in real Chromium, whose fake camera plays a rendered film."""

import base64

import pytest
from playwright.sync_api import expect

from companion.web.card_markup import card_name
from pyramid_core import Card, patience
from tests.companion.server_process import ServerProcess
from tests.companion.tapping import tap
from tests.vision.filming import Film
from tests.vision.staging import jpeg

FAKE_CAMERA = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
CHROMIUM_RATE = 30  # at which it plays Motion JPEG, over and over


@pytest.mark.slow
def test_a_filmed_game_is_followed(launch_chromium, live_server, tmp_path):
    film = Film(size=(1280, 720)).wait(5)
    for move in ("Ks", "draw", "6d+7c"):
        film.wait(0.3, hand=(0, 2)).hurry(move).wait(2.5)
    frames = film.wait(30).cut()
    encoded = {id(frame.image): frame.image for frame in frames}
    encoded = {key: jpeg(image) for key, image in encoded.items()}
    with (tmp_path / "game.mjpeg").open("wb") as file:
        file.writelines(encoded[id(frame.image)] * (CHROMIUM_RATE // 10) for frame in frames)

    with launch_chromium(*FAKE_CAMERA, f"--use-file-for-fake-video-capture={file.name}") as browser:
        page, laptop = browser.new_page(), browser.new_page()
        laptop.goto(f"{live_server}/patience/live")
        page.goto(f"{live_server}/patience/live")
        page.get_by_role("button", name="Start the camera").click()
        expect(page.locator("#score")).to_have_text("3")
        expect(page.locator("#story li")).to_contain_text(["6♦", "3♣", "K♠"])
        expect(page.locator("#hint-move")).to_be_visible()

        # A second screen shows the same game and picture, with its own level of help.
        expect(laptop.locator("#relay")).to_be_visible()
        laptop.get_by_text("Cameras, help and speech").click()
        laptop.get_by_label("Hint when asked").check()
        expect(laptop.locator("#hint-move")).to_be_hidden()
        laptop.get_by_role("button", name="Hint", exact=True).click()
        expect(laptop.locator("#hint-move")).to_have_text(page.locator("#hint-move").text_content())


@pytest.mark.slow
def test_a_shared_window_is_followed_until_the_sharing_ends(page):
    """A canvas stands in for the window, since a browser without a screen has none to share."""
    film = Film()
    before, after = (base64.b64encode(jpeg(each.picture())).decode() for each in (Film(), film.skip("Ks")))
    page.add_init_script(
        """const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
        const picture = new Image();
        window.showInWindow = (text) => { picture.src = `data:image/jpeg;base64,${text}`; };
        setInterval(() => canvas.getContext("2d").drawImage(picture, 0, 0), 200);
        navigator.mediaDevices.getDisplayMedia = async () => (window.shared = canvas.captureStream());"""
    )
    page.goto("/patience/live")
    page.evaluate("showInWindow", before)
    page.get_by_text("Cameras, help and speech").tap()
    page.locator("#share").tap()
    expect(page.locator("#hint-move")).to_contain_text("K♠")
    page.evaluate("showInWindow", after)
    expect(page.locator("#score")).to_have_text("1")
    page.evaluate("shared.getTracks()[0].stop()")
    expect(page.locator("#trouble")).to_contain_text("no longer shared")


def test_a_refused_camera_leads_to_photos(page):
    page.add_init_script(
        "navigator.mediaDevices.getUserMedia = async () => { throw new DOMException('', 'NotAllowedError') }"
    )
    page.goto("/patience/live")
    page.get_by_role("button", name="Start the camera").tap()
    expect(page.locator("#trouble")).to_contain_text("go on with photos")
    photo = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": jpeg(Film().picture())}
    page.locator(".picture-take input").set_input_files(photo)
    expect(page.locator("#hint-move")).to_contain_text("K♠")
    expect(page.locator(".photo .to-take")).to_be_visible()


A_CANVAS_FOR_A_CAMERA = """
const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
const picture = new Image();
window.showToCamera = (text) => { picture.src = `data:image/jpeg;base64,${text}`; };
setInterval(() => canvas.getContext("2d").drawImage(picture, 0, 0), 100);
navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();"""


@pytest.mark.slow
def test_one_game_goes_by_photo_camera_restart_correction_and_taps_to_its_win(browser, tmp_path):
    film = Film(patience.numbered_deal(30), size=(1280, 720))
    line = iter(patience.solve(film.position).moves)
    apex = card_name(Card(film.position.pyramid[0].rank))

    def photograph():
        expect(page.locator(".picture-input")).not_to_have_attribute("aria-busy", "true")
        file = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": jpeg(film.picture())}
        page.locator(".picture-take input").set_input_files(file)

    def play(cards):
        """On the real table, until so many more have gone from the pyramid."""
        goal = film.position.score + cards
        while film.position.score < goal:
            film.skip(next(line))
        page.evaluate("showToCamera", base64.b64encode(jpeg(film.picture())).decode())

    def both_show_the_score():
        for screen in (page, laptop):
            expect(screen.locator("#score")).to_have_text(str(film.position.score))

    with browser.new_context(
        has_touch=True, is_mobile=True, viewport={"width": 390, "height": 720}
    ) as context:
        page, laptop = context.new_page(), context.new_page()
        page.add_init_script(A_CANVAS_FOR_A_CAMERA)
        with ServerProcess(tmp_path, opencv=True) as server:
            for screen in (laptop, page):
                screen.goto(f"{server.url.geturl()}patience")
            photograph()
            both_show_the_score()
            play(0)
            page.locator("#camera").tap()
            expect(page.locator("#marks .to-take").first).to_be_visible()
            play(1)
            both_show_the_score()
        expect(page.locator("#trouble")).to_contain_text("did not answer")
        play(4)
        with ServerProcess(tmp_path, "--port", str(server.url.port), opencv=True) as server:
            both_show_the_score()
            expect(page.locator("#story li").first).to_contain_text("Caught up")
            tap(page.locator("#camera"))
            expect(laptop.locator("#screen")).to_be_hidden()
            for rank in ("king", apex):
                tap(page.locator("#place-0"))
                tap(page.get_by_role("dialog").get_by_role("button", name=rank, exact=True))
                expect(laptop.locator("#place-0 .card")).to_have_accessible_name(rank)
            while not (move := next(line)).is_within_pyramid:
                film.skip(move)
            photograph()
            expect(page.locator(".photo")).to_be_visible()
            both_show_the_score()
            tap(page.locator(f'[data-places="{" ".join(map(str, move.places))}"]:visible'))
            film.skip(move)
            both_show_the_score()
            film.skip(*line)
            photograph()
            tap(page.get_by_role("button", name="Yes, every card"))
            expect(laptop.get_by_role("heading", name="You won")).to_be_visible()
            assert server.stop()[1] == ""
