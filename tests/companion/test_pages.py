"""The shell around every page, and its components."""

import doctest
import html
import re

import pytest

from companion.web.card_markup import prose
from companion.web.chart import line_chart


def test_every_link_from_the_home_page_on_leads_somewhere(client):
    found, waiting = {"/"}, ["/"]
    while waiting:
        address = waiting.pop()
        with client.get(address, follow_redirects=True) as answer:
            assert answer.status_code == 200, address
            page = answer.text if answer.mimetype == "text/html" else ""
        links = set(re.findall(r'(?:href|src)="(/[^"#?]*)', page))
        assert not re.search(r'src="(https?:)?//', page), "nothing is loaded from the internet"
        assert not page or page.count("<h1") == 1, address
        waiting += links - found
        found |= links
    assert {"/patience/results", "/rules/poker", "/static/css/tokens.css"} <= found


@pytest.mark.parametrize(("game", "letter", "count"), [("patience", "P", 16), ("poker", "K", 12)])
def test_every_rule_can_be_linked_to(client, game, letter, count):
    anchors = re.findall(r'<h\d id="(\w+)"', client.get(f"/rules/{game}").text)
    assert sorted(anchors) == sorted(f"{letter}{number}" for number in range(1, count + 1))


def test_the_python_pages_examples_run(client):
    blocks = re.findall(r"<code>(>>> .*?)</code>", client.get("/python").text, re.DOTALL)
    examples = doctest.DocTestParser().get_doctest(html.unescape("\n\n".join(blocks)), {}, "page", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted
    assert not failed


def test_prose_sets_cards_and_links_rules_and_keeps_text_as_text(app):
    with app.test_request_context():
        assert prose("<b>Ann</b> has 10♥ (K7)") == (
            '&lt;b&gt;Ann&lt;/b&gt; has <span class="inline-card red">10♥\ufe0e</span> '
            '(<a class="rule-link" href="/rules/poker#K7">K7</a>)'
        )


def test_a_chart_scales_its_lines_and_breaks_them_at_gaps(app):
    with app.test_request_context():
        chart = line_chart({"<Ann>": [0, 5, None, 10, 10]}, title="Chips", x_label="Hand")
        assert line_chart({"Ann": [None]}, title="Chips", x_label="Hand") == ""
    assert 'd="M0,100L25,50 M75,0L100,0"' in chart
    assert "&lt;Ann&gt; <b>10</b>" in chart
