"""What the console's tests do again and again."""

import html
import json
import re
import subprocess
from contextlib import contextmanager


def words(response):
    """A page's text, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


@contextmanager
def console_process(program, data_dir, *flags):
    command = [*program, "console", "--json", "--no-browser", "--headless", "--data-dir", data_dir, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.kill()


def press(page, name, role="button"):
    """By keyboard alone: Tab to the control, then Enter."""
    control = page.get_by_role(role, name=name).first
    control.wait_for()
    for _ in range(60):
        if control.evaluate("control => control === document.activeElement"):
            page.keyboard.press("Enter")
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches '{name}'.")


def assert_accessible(page):
    """Axe finds nothing at all, and nothing sticks out at a phone's width."""
    from axe_playwright_python.sync_playwright import Axe

    page.wait_for_load_state()
    violations = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []
    size = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.set_viewport_size(size)
