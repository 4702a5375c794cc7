"""A carer's first day, in real Chromium and by keyboard alone."""

import re

from playwright.sync_api import expect

from tests.console.visiting import assert_accessible, console_process, press


def test_from_an_empty_folder_to_a_report(page, program, data_dir):
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    next_step = page.locator("[aria-current=step] h2")

    with console_process(program, data_dir, "--accelerated") as url:
        page.goto(url)
        assert_accessible(page)
        page.get_by_label("The typist's name").fill("Zoë O'Neil")
        press(page, "Add")

        expect(page.locator("h1")).to_have_text("No headset was found")
        assert_accessible(page)
        press(page, "Use Synthetic headset")
        expect(next_step).to_have_text("Check the signal")
        expect(page.locator("main")).to_contain_text("photosensitive epilepsy")

        press(page, "Start the check")
        expect(page.locator(".head g")).to_have_count(16)
        expect(page.locator("#heading")).to_contain_text("SIMULATED")
        trace = page.locator("polyline").first
        expect(trace).not_to_have_attribute("points", trace.get_attribute("points"))
        press(page, "Finish the check")
        expect(next_step).to_have_text("Calibrate")

        press(page, "Start calibrating")
        expect(page.locator("main")).to_contain_text("Calibration worked.")
        expect(next_step).to_have_text("Practise")
        assert_accessible(page)

        page.get_by_label("A phrase to copy").fill("Thank you")
        press(page, "Start copying")
        expect(page.locator("main")).to_contain_text("Copy typing is finished.")
        expect(next_step).to_have_text("Talk")

        with page.context.expect_page() as opened:
            press(page, "Open the report", "link")
        expect(opened.value.locator("body")).to_contain_text("thank you")
        expect(opened.value.locator("body")).to_contain_text(re.compile("simulated", re.IGNORECASE))

    assert [each for each in requested if not each.startswith((url, "data:"))] == []
    assert not any(
        b"thank" in file.read_bytes() for file in (data_dir / "console").rglob("*") if file.is_file()
    )
