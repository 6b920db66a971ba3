"""What a reader does on the built site."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.servers import ROOT


def test_the_root_leads_to_the_front_page_and_its_sliders(page, site):
    page.goto(site)
    expect(page.get_by_role("slider", name="noise σ")).to_be_in_viewport()


def test_a_slow_frame_never_replaces_a_later_one(page, site):
    page.goto(f"{site}chapters/index.html")
    figure, held = page.locator(".explore"), []
    page.route("**/14.webp", lambda route: held.append(route))
    slider = figure.get_by_role("slider", name="components M")
    slider.press("Home")
    expect(figure).to_have_attribute("aria-busy", "true")
    slider.press("End")
    expect(figure).to_have_attribute("aria-busy", "false")
    assert held
    for route in held:
        route.continue_()
    page.wait_for_load_state("networkidle")
    assert figure.locator("img").evaluate("i => i.currentSrc").endswith("/20.webp")


def test_touch_moves_one_figure_and_leaves_the_others(browser, site):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.goto(f"{site}chapters/02_max_variance.html")
        images = page.locator(".explore img")
        before = images.evaluate_all("all => all.map(image => image.src)")
        page.get_by_role("slider").first.tap(position={"x": 120, "y": 15})
        expect(images.first).not_to_have_js_property("src", before[0])
        assert images.evaluate_all("all => all.map(i => i.src)")[1:] == before[1:]


def test_a_quick_check_marks_the_chosen_option(page, site):
    page.goto(f"{site}chapters/02_max_variance.html")
    check = page.locator(".quick-check").first
    for kind, verdict, mark in (("wrong", "No.", "✗"), ("right", "Right.", "✓")):
        option = check.locator(f".option-{kind}").first
        reason = option.get_by_text(verdict, exact=True)
        expect(reason).to_be_hidden()
        option.locator("summary").press("Enter")
        expect(reason).to_be_visible()
        style = "s => getComputedStyle(s, '::before').content"
        assert mark in option.locator("summary").evaluate(style)


def test_a_solution_is_folded_until_asked_for(page, site):
    page.goto(f"{site}chapters/02_max_variance.html")
    solution = page.locator("div.solution").first
    expect(solution.locator("section")).to_be_hidden()
    solution.get_by_role("button").click()
    expect(solution.locator("section")).to_be_visible()


def test_the_download_is_the_chapters_notebook(page, site):
    page.goto(f"{site}chapters/09_ppca.html")
    link = page.locator("a.btn-download-source-button").evaluate("a => a.href")
    notebook = (ROOT / "chapters/09_ppca.ipynb").read_text("utf-8")
    assert page.request.get(link).json() == json.loads(notebook)


def test_a_chapter_leads_to_the_source_of_its_model(page, site):
    page.goto(f"{site}chapters/02_max_variance.html")
    page.get_by_role("link", name="models/pca.py").click()
    expect(page.locator("article h1")).to_contain_text("pcabook.models.pca")
    source = (ROOT / "code/pcabook/models/pca.py").read_text("utf-8")
    shown = page.locator("article pre").text_content()
    assert shown.strip() == source.strip()


def test_the_sidebar_opens_on_a_phone(page, site):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{site}chapters/index.html")
    page.locator(".primary-toggle:visible").click()
    expect(page.get_by_role("link", name="Glossary", exact=True)).to_be_visible()


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("whitening", "06_whitening"),
        ("pre-image", "13_kernels_in_practice"),
        ("주성분", "glossary"),
    ],
)
def test_search_finds(page, site, words, found):
    page.goto(f"{site}search.html?q={words}")
    expect(page.locator(f"#search-results a[href*='{found}']").first).to_be_visible()
