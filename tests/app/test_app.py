"""The Linux app that `make app` built, used away from the checkout with no Python on the path."""

import json
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from playwright.sync_api import expect

from companion.store.database import FILE_NAME
from pyramid_core import patience
from tests.companion.conftest import NO_TAPS_UNTIL_LOADED, PHONE, browser, launch_chromium  # noqa: F401
from tests.companion.night.tapping import press
from tests.vision.samples import FOLDER
from tests.vision.test_live_sources import eventually, film

ROOT = Path(__file__).parents[2]
NAME = "Pyramid Cards"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return shutil.copytree(ROOT / "dist" / NAME, tmp_path_factory.mktemp("copy") / NAME, symlinks=True) / NAME


@pytest.fixture
def computer(program, tmp_path):
    """A bare one, whose browser only notes what it is asked to open."""
    opened, started = tmp_path / "opened", []
    (tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" >> {opened}\n')
    (tmp_path / "browser").chmod(0o755)
    opened.touch()
    bare = {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "PATH": "", "BROWSER": str(tmp_path / "browser")}

    def double_click():
        before = len(opened.read_text().split())
        started.append(subprocess.Popen([program], env=bare, cwd="/", stdout=subprocess.DEVNULL))
        eventually(lambda: len(opened.read_text().split()) > before)
        return started[-1], opened.read_text().split()[-1]

    def run(*arguments):
        return subprocess.run(
            [program, *arguments], env=bare, capture_output=True, encoding="utf-8", timeout=120
        )

    yield SimpleNamespace(double_click=double_click, run=run, data=tmp_path / ".local/share/pyramid-cards")
    for process in started:
        process.terminate()
        process.wait(30)


def test_it_gives_hints_solves_and_scores_is_shown_again_and_quits(computer, browser, tmp_path):  # noqa: F811
    process, address = computer.double_click()
    context = browser.new_context(base_url=address, **PHONE)
    context.add_init_script(NO_TAPS_UNTIL_LOADED)
    page = context.new_page()
    Image.open(FOLDER / "patience.jpg").save(tmp_path / "table.heic", quality=90)
    for picture in (FOLDER / "patience.jpg", tmp_path / "table.heic"):
        page.goto("/")
        page.get_by_role("link", name="Hints for my cards").tap()
        page.wait_for_url("**/patience**")
        with page.expect_response(lambda answer: answer.request.method == "POST") as posted:
            page.locator(".picture-choose input").first.set_input_files(picture)
        assert posted.value.status < 400
        expect(page.locator("#hint-move")).to_be_visible()

    page.goto(f"/patience/solve/steps?deal={patience.numbered_deal(patience.winnable_deal()).one_line()}")
    expect(page.locator("#verdict")).to_contain_text("can be won")

    page.goto("/")
    page.get_by_role("link", name="Keep the score").tap()
    for seat, name in enumerate(("Ann", "Bo")):
        page.locator(f"[name=name-{seat}]").fill(name)
    press(page, "Start the game")
    page.get_by_text("End the night: count the stacks").press("Enter")
    for seat, stack in enumerate(("32", "8")):
        page.locator(f"[name=stack-{seat}]").fill(stack)
    page.locator("[name=stack-1]").press("Enter")
    expect(page.locator(".payment")).to_contain_text("Bo pays Ann")

    second, shown = computer.double_click()
    assert (shown, second.wait(30)) == (address, 0)
    page.goto("/")
    page.get_by_role("button", name="Quit").tap()
    expect(page.locator("h1")).to_contain_text("has quit")
    assert (process.wait(30), (computer.data / "log.txt").read_text()) == (0, "")
    context.close()


def test_a_failure_to_start_is_shown(computer):
    computer.data.mkdir(parents=True)
    (computer.data / FILE_NAME).write_text("junk")
    process, address = computer.double_click()
    assert "is damaged" in Path(address.removeprefix("file://")).read_text()
    assert process.wait(30) == 1


def test_what_was_trimmed_from_its_libraries_is_not_missed(computer, tmp_path):
    books = computer.run("settle-up", "Ann +1.200 kr", "Bo -1.200 kr", "--json")
    assert json.loads(books.stdout)["nets"] == {"Ann": 1200, "Bo": -1200}
    workbook = ROOT / "tests" / "poker" / "workbooks" / "two-nights.xlsx"
    assert "Bo Li pays" in computer.run("settle-up", workbook, "--sheet", "May").stdout
    webm = film(tmp_path / "a.webm", "VP90")
    assert "No pyramid could be made out" in computer.run("watch", webm).stderr
    cut_off = film(tmp_path / "a.mkv", "MJPG")
    cut_off.write_bytes(cut_off.read_bytes()[:-5000])
    assert "cut off or damaged after" in computer.run("watch", cut_off).stderr


def test_it_carries_its_libraries_licences(program):
    licences = (program.parent / "LICENCES.txt").read_text()
    assert [
        name for name in ("Python", "numpy", "opencv", "onnxruntime", "Flask") if f"\n{name}" not in licences
    ] == []


def test_it_is_under_300_megabytes(program):
    assert sum(file.lstat().st_size for file in program.parent.rglob("*")) < 300_000_000
