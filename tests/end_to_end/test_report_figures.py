"""The figures of plugins in the report, by the pixels that are drawn."""

import pytest
from report_page import altered, numbers
from support import run_study

SECTION = "#portraits"
BLUE, ORANGE = [0, 114, 178], [230, 159, 0]
DARKEST, TEAL, GREEN, BRIGHTEST = [68, 1, 84], [44, 114, 142], [94, 201, 98], [253, 231, 37]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return run_study(tmp_path_factory.mktemp("figures"), {"substrates": {"a": "delay_taps", "b": "delay_taps"}})


@pytest.fixture
def draw(page, study, tmp_path):
    def draw(*figures, width=1280):
        def portray(data):
            for substrate, own in zip(data["substrates"], figures, strict=False):
                substrate["portrait"] = {"record": [0, 0], "figures": [own]}

        page.open(altered(study, tmp_path, portray), width)

    return draw


def series(mark, points, name="", shades=()):
    return {"name": name, "mark": mark, "x": [x for x, _ in points], "y": [y for _, y in points], "shades": shades}


def figure(*series, **members):
    plain = {"title": "A figure", "x_label": "", "y_label": "", "shade_label": "", "equal_scales": False}
    return plain | {"series": series} | members


def colours(page, *places):
    """None where nothing is drawn."""
    return [pixel[:3] if pixel[3] else None for pixel in page.colours_at(SECTION, places)]


def near(colour):
    return pytest.approx(colour, abs=4)


def test_a_null_breaks_a_line(page, draw):
    draw(figure(series("line", [(0, 0), (1, 1), (2, None), (3, 1), (4, 0), (None, 99)])))
    assert colours(page, (0.5, 0.5), (2, 1), (3.5, 0.5), (2, 0.5)) == [near(BLUE), None, near(BLUE), None]
    assert page.on_chart(SECTION, "return chart.scales.y.max") < 1.1


def test_arrows_join_pairs_and_point_at_the_second(page, draw):
    pairs = [(0, 0), (1, 0), (1, 1), (0, 1), (0.5, 0.5), (0.5, 0.5), (0.2, 0.5), (None, 0.5), (0.8, 0.5)]
    draw(figure(series("arrows", pairs)))
    assert colours(page, (0.5, 0), (0.5, 1)) == [near(BLUE)] * 2
    assert colours(page, (1, 0.5), (0.5, 0.5), (0.2, 0.5), (0.8, 0.5)) == [None] * 4
    beside_heads, beside_tails = [(1, 0, -7, -2.5), (0, 1, 7, 2.5)], [(0, 0, 7, -2.5), (1, 1, -7, 2.5)]
    assert [colour is not None for colour in colours(page, *beside_heads, *beside_tails)] == [True, True, False, False]


def test_shades_of_all_series_share_a_scale_with_a_key(page, draw):
    points = series("points", [(0, 0), (1, 1)], shades=[-2, 3])
    draw(figure(points, series("arrows", [(2, 0), (3, 0)], shades=[8, 8]), shade_label="<b>spin</b>"))
    assert colours(page, (0, 0), (1, 1), (2.5, 0)) == [DARKEST, TEAL, near(GREEN)]
    assert page.one(f"{SECTION} .key").text.split() == ["<b>spin</b>", "-2", "8"]


def test_a_shaded_grid_of_20000_points_is_a_map_without_gaps(page, draw):
    grid = [(x, y) for x in range(200) for y in range(100)]
    draw(figure(series("points", grid, shades=[int(x >= 100) for x, _ in grid])))
    assert colours(page, (20.5, 50.5), (180.5, 0.5)) == [DARKEST, BRIGHTEST]


def test_twelve_categories_differ_and_the_legend_ends(page, draw):
    names = [f"<i>{index}</i>" for index in range(15)]
    clusters = [series("points", [(index, index)], name) for index, name in enumerate(names)]
    draw(figure(*clusters, series("points", [(0, 5)], names[1])))
    assert page.texts(f"{SECTION} .key > span") == names[:12]
    assert page.one(f"{SECTION} .key").text.endswith("and 3 more")
    assert len({tuple(colour) for colour in colours(page, *((index, index) for index in range(12)))}) == 12
    assert colours(page, (1, 1), (0, 5)) == [ORANGE, ORANGE]


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("label", ["", "x"])
@pytest.mark.parametrize("corner", [(10, 1), (1, 10), (0, 0)])
def test_equal_scales(page, draw, width, label, corner):
    draw(figure(series("points", [(0, 0), corner]), equal_scales=True, x_label=label), width=width)
    body = (
        "return ['x', 'y'].map((side) => chart.scales[side]).map((s) => s.getPixelForValue(1) - s.getPixelForValue(0))"
    )
    right, down = page.on_chart(SECTION, body)
    assert right == pytest.approx(-down)
    assert colours(page, (0, 0), corner) == [BLUE, BLUE]
    assert page.on_chart(SECTION, "return chart.scales.x.height > 0") == bool(label)


def test_a_menu_draws_one_substrate_at_a_time_even_an_empty_figure(page, draw):
    draw(figure(series("line", [(0, 0), (1, 1)]), title="first"), figure(series("line", []), title="<second>"))
    assert page.texts(f"{SECTION} figcaption") == ["first"]
    assert numbers(page.one(f"{SECTION} .record").text) == [0, 0]
    page.choose(f"{SECTION} select", "b")
    assert page.texts(f"{SECTION} figcaption") == ["<second>"]
