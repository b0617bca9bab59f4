import json
import shutil
import socket
import subprocess
import sys

import pytest
from made_entries import MESSAGE, edit, write_entry
from playwright.sync_api import expect, sync_playwright
from serving import serving

from kb import KnowledgeBase

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
expect.set_options(timeout=30_000)

VIEW = (
    "RuntimeError: view size is not compatible with input tensor's size and stride (at least one "
    "dimension spans across two contiguous subspaces). Use .reshape(...) instead."
)
SHAPES = "RuntimeError: mat1 and mat2 shapes cannot be multiplied (10x256 and 2560x3)"
# Without these, Chromium itself looks up and contacts its maker's hosts.
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def markup():
    """Text that must stay text. Its images are on a second loopback port, which the test holds."""
    with socket.create_server(("127.0.0.1", 0)) as other_site:
        image = f"http://127.0.0.1:{other_site.getsockname()[1]}/i.png"
        script = "<script>window.hacked=1</script>"
        yield f'{script} <module> `a` $$x^2$$ ![i]({image}) <img src="{image}">'


@pytest.fixture(scope="module")
def team_entries(tmp_path_factory, markup):
    folder = tmp_path_factory.mktemp("team")
    edit(write_entry(folder), "Keep each loss.", markup)
    return folder


@pytest.fixture(scope="module")
def address(team_entries, scratch_cache):
    # The entry's run comes from the exported runner, as a contributor's would.
    kb, jobs = [sys.executable, "-m", "kb"], team_entries / ".jobs"
    for command in (
        [*kb, "verify", team_entries, "--export", jobs / "jobs.json"],
        [sys.executable, jobs / "runner.py", jobs / "jobs.json", jobs / "outcomes.json"],
        [*kb, "ingest", jobs / "outcomes.json", "--entries", team_entries],
    ):
        subprocess.run(command, check=True)
    with serving("--entries", team_entries) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser, address):
    """Every test also shows that the page tries to contact no other host."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    outside = []
    context.route(lambda url: not url.startswith(address), lambda route: route.abort())
    context.on("request", lambda request: outside.append(request.url))
    context.on(
        "console", lambda line: "Content Security" in line.text and outside.append(line.text)
    )
    page = context.new_page()
    page.goto(address)
    yield page
    context.close()
    assert [url for url in outside if not url.startswith((address, "data:", "blob:"))] == []


def answer_after(page, action):
    bubbles = page.locator("#chat .kb")
    count = bubbles.count()
    action()
    expect(bubbles).to_have_count(count + 2)
    return bubbles.last


def say(page, text):
    box = page.locator("#message textarea")
    box.fill(text)
    return answer_after(page, lambda: box.press("Enter"))


def click(page, choice):
    return answer_after(page, page.get_by_role("button", name=choice, exact=True).click)


def test_an_example_gives_the_answer_of_the_command(page, shipped):
    first = shipped.search("Half bias type").results[0].card
    answer = answer_after(page, page.get_by_text("Half bias type").click)
    expect(answer.locator("h3")).to_contain_text(first.title)
    expect(answer.locator("h3 .badge")).to_have_text("✓ verified")
    answer.get_by_role("button", name="Copy fix").click()
    added = [line[1:] for line in first.changes.split("\n") if line.startswith("+")]
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == added


def test_thread_4_gets_the_mps_entry(page, shared):
    answer = say(page, (shared / "threads/4-mps-view-stride.txt").read_text(encoding="utf-8"))
    expect(answer.locator("h3")).to_contain_text("MPS backward pass")
    expect(answer.locator("h3 .badge")).to_have_text("reported, not run")


def test_a_rejected_fix_gives_way_to_the_next(page):
    expect(say(page, f"Only on mps:\n{VIEW}").locator("h3")).to_contain_text("MPS backward pass")
    expect(click(page, "That didn't work").locator("h3")).to_contain_text("not contiguous")


def test_a_question_is_answered_by_keyboard_and_versions_are_marked(page, shipped):
    first, second = (result.card for result in shipped.search(SHAPES).results[:2])
    expect(say(page, SHAPES).locator(".question")).to_have_text(first.ask.replace("`", ""))
    page.get_by_role("button", name="No", exact=True).focus()
    answer = answer_after(page, lambda: page.keyboard.press("Enter"))
    expect(answer.locator("h3")).to_contain_text(second.title.replace("`", ""))
    expect(click(page, "Yes").locator(".question")).to_have_count(0)
    expect(say(page, "I'm on torch 2.8.0").locator("tr", has_text="yours")).to_contain_text("2.8.0")


def test_a_notebook_is_uploaded_and_a_binary_file_refused(page):
    def upload(name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        return answer_after(page, lambda: page.locator("#file").set_input_files(file))

    output = {"output_type": "error", "ename": "E", "evalue": "ignored", "traceback": [VIEW]}
    notebook = json.dumps({"cells": [{"outputs": [output]}]}).encode("utf-16")
    expect(upload("train.ipynb", notebook).locator("h3")).to_contain_text("not contiguous")
    expect(upload("model.bin", bytes(range(256)))).to_contain_text("binary")


def test_a_paste_stays_text_in_both_bubbles(page, markup):
    answer = say(page, f"LookupError: {markup}\n```\n    indented")
    expect(page.locator("#chat .said")).to_contain_text(markup)
    expect(answer.locator(".raised")).to_contain_text(markup)
    assert "\n    indented" in page.locator("#chat .said").text_content()
    assert page.locator("#chat .kb :is(img, script, .katex)").count() == 0
    assert page.evaluate("window.hacked") is None


def test_a_team_entry_is_inert_and_shows_its_contributed_run(page, team_entries):
    assert KnowledgeBase.open([team_entries]).card("empty-mean").proof == "verified"
    answer = say(page, MESSAGE)
    expect(answer).to_contain_text("<script>window.hacked=1</script>")
    expect(answer.locator(".grid")).to_contain_text("contributed run")
    assert answer.locator("img").count() == 0


def test_entries_are_browsed_and_each_has_a_link(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.get_by_role("tab", name="Browse").click()
    page.get_by_label("Words").fill("kosmos2-autocast")
    expect(page.locator("#entries li")).to_have_count(1)
    with page.expect_popup() as opened:
        page.locator("#entries li a").click()
    expect(opened.value.locator("h1")).to_contain_text("Kosmos-2")
    for shown in (page, opened.value):
        assert shown.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_page_that_says_nothing_is_kept_stays_true_after_a_restart(browser, folder, tmp_path):
    write_entry(folder)
    log, page = tmp_path / "misses.jsonl", browser.new_page()
    with serving() as address:
        page.goto(address)
        expect(page.locator("header.top")).to_contain_text("Nothing you paste is kept")
    with serving("--log", log, "--port", address.rstrip("/").rpartition(":")[2]):
        say(page, "LookupError: the first gadget is unknown")
        page.get_by_role("button", name="Clear").click()
        expect(page.locator("#chat .kb")).to_have_count(0)
        say(page, "LookupError: the second gadget is unknown")
        assert log.read_text() == ""
        page.reload()
        expect(page.locator("header.top")).to_contain_text("logged")
        say(page, "LookupError: the third gadget is unknown")
        assert "third gadget" in log.read_text()
    page.close()
