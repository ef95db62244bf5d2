"""Each board tells the same numbers as Python, from a replay and from a seat's view."""

import json
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import spillover
from spillover.episode import match_of
from spillover.games.ecos.records import ALARM, BIRTH
from spillover.games.ecos.rules.geometry import x_of, y_of
from tests.viewer.pages import each_game, played

PRELUDE = """
    const given = JSON.parse(givenText);
    const { embedded } = await import("viewer/replay/bytes.js");
    const { readRecording } = await import("viewer/replay/recording.js");
    const { playAgain } = await import("viewer/replay/timeline.js");
    const { Stage } = await import("viewer/parts/stage.js");
    const { replay, games } = JSON.parse(contents);
    const timeline = await playAgain(readRecording(await embedded(replay), games));
    const { board } = await import(`games/${games[0].name}/board.js`);
    const { story } = await import(`games/${games[0].name}/story.js`);
"""


def ask(page, expression, given=None):
    """Evaluate JavaScript that has the page's `timeline`, `board` and `story` at hand."""
    html = Path(url2pathname(urlsplit(page.url).path)).read_text(encoding="utf-8")
    contents = html.partition('id="contents">')[2].partition("</script>")[0]
    # As text, because Playwright takes seconds to carry a large value either way.
    script = f"async ([contents, givenText]) => {{ {PRELUDE} return JSON.stringify({expression}); }}"
    return json.loads(page.evaluate(script, [contents, json.dumps(given)]))


def point_at(page, place, extent):
    box = page.locator(".arena canvas").bounding_box()
    page.mouse.move(box["x"] + box["width"] * place[0] / extent[0], box["y"] + box["height"] * place[1] / extent[1])
    return dict(zip(*(page.locator(f".arena .tooltip {tag}").all_inner_texts() for tag in ("dt", "dd")), strict=True))


@each_game
def test_what_a_seat_could_see_of_a_replay_is_what_its_view_shows(game, watch):
    episode = spillover.play(game, fill="random", seed=2)
    asked = [(turn, seat) for turn in range(episode.turn) for seat in range(episode.seats)][::5]
    views = [[turn + 1, seat, episode.at(turn).view(seat)] for turn, seat in asked]
    pairs = ask(
        watch(episode),
        """given.map(([turn, seat, view]) =>
            [story.conceal(story.scene(timeline, timeline.startOf(turn)), seat), board.fromView(view)])""",
        views,
    )
    assert len(pairs) > 1
    for concealed, from_view in pairs:
        assert concealed == from_view


@each_game
def test_a_board_draws_a_view_and_tells_what_was_clicked(game, watch):
    page = watch(played(game))
    script = """(() => {
        const [scene, stage] = [board.fromView(given), new Stage(board, (hit) => (window.picked = hit))];
        document.body.replaceChildren(stage.element);
        stage.element.style.height = "700px";
        stage.show(scene);
        board.clock(scene), board.figures(scene), board.seats(scene);
        const [width, height] = board.extent(scene, false);
        const places = Array.from({ length: 400 }, (_, n) => [(n % 20) / 20, Math.floor(n / 20) / 20]);
        const hits = places.map(([x, y]) => ({ x, y, hit: board.hit(scene, x * width, y * height, false) }));
        return hits.filter(({ hit }) => hit && hit.kind !== "gate").at(5);
    })()"""
    expected = ask(page, script, played(game).at(5).view(1))
    box = page.locator("canvas").bounding_box()
    page.mouse.click(box["x"] + box["width"] * expected["x"], box["y"] + box["height"] * expected["y"])
    assert page.evaluate("picked.kind") == {"contagion": "region", "signals": "junction", "ecos": "cell"}[game]
    assert page.inner_text(".tooltip strong") == expected["hit"]["title"]


def texts_drawn(page, tick):
    """What the wide board writes at that tick: each text with its left and right edge."""
    script = """await import("viewer/pen.js").then(({ Pen }) => {
        const [pen, scene, texts] = [new Pen(document.createElement("canvas"), 1), story.scene(timeline, given), []];
        pen.context.fillText = (text, x) => {
            const edges = [x, x + pen.context.measureText(text).width];
            texts.push([text, ...edges.map((x) => pen.context.getTransform().transformPoint({ x }).x)]);
        };
        board.draw(pen, scene, scene, 1);
        return texts;
    })"""
    return ask(page, script, tick)


def test_a_regions_label_keeps_off_the_region_and_on_the_board(watch):
    page = watch(spillover.play("contagion", fill="laggard", seed=4))
    layout = page.evaluate("import('games/contagion/map.js').then((map) => map.layoutFor(false))")
    width, ends = layout["extent"][0], [right for text, _, right in texts_drawn(page, 12) if text.endswith("reported")]
    for (x, _), end in zip(layout["centres"], ends, strict=True):
        assert end <= (x - layout["radius"] - 10 if x < width / 2 else width)


def test_the_meadow_says_who_has_died_out(watch):
    episode = spillover.play("ecos", fill="opportunist", seed=4)
    texts = [text for text, *_ in texts_drawn(watch(episode), len(episode.hashes))]
    assert texts == [f"Died out: {episode.results()['ending'].removeprefix('collapse_')}"]


def test_a_species_that_dies_out_at_a_stroke_gets_no_alarm(watch):
    episode = spillover.play("ecos", fill="random", seed=5)
    assert [ALARM, 0] in ([row[0], row[2]] for _, rows in match_of(episode).ticks() for row in rows)
    feed = watch(episode, tick=10_000).inner_text(".feed")
    assert ("died out" in feed, "down to 0" in feed) == (True, False)


def test_signals_tells_cars_that_appeared_from_those_that_got_out_and_pays_for_no_other(watch):
    episode = spillover.play("signals", fill="random", seed=4)
    status = episode.view(0)["network_status"]
    appeared, out, turned_away = status["demand"], status["throughput"], status["rejected"]
    page = watch(episode, tick=10_000)
    assert page.locator(".figures div", has_text="Appeared").locator("dd").inner_text() == str(appeared)
    assert "arrived" not in page.inner_text("main").lower()
    assert page.inner_text(".end-card h2 + p").endswith(
        f"Of {appeared} cars that appeared, {out} got out. Each car that got out is worth a million to every seat, and "
        f"waiting costs a little. Nothing is paid for the {turned_away} cars turned away at a full gate or the "
        f"{appeared - out - turned_away} cars still on the way."
    )


def test_pointing_at_a_region_tells_its_true_and_reported_cases(watch):
    page = watch(played("contagion"), tick=9)
    layout = page.evaluate("import('games/contagion/map.js').then((map) => map.layoutFor(false))")
    state = match_of(played("contagion").at(9)).state
    rows = point_at(page, layout["centres"][4], layout["extent"])
    assert (rows["Infected"], rows["Reported"]) == (f"{state.infected[4]:,}", f"{state.reports.confirmed[4]:,}")


def test_pointing_at_a_junction_tells_its_queues(watch):
    page = watch(played("signals"), tick=120)
    plan = ask(page, "(await import('games/signals/city.js')).planOf(story.scene(timeline, 0).cells, false)")
    for junction, detector in enumerate(played("signals").at(15).view(0)["detectors"]):
        rows = point_at(page, plan["centres"][junction], plan["extent"])
        queues = [int(rows[f"Queue from the {side}"]) for side in ("north", "east", "south", "west")]
        assert queues == [detector["q"][side] for side in "NESW"]


def test_pointing_at_a_predator_tells_its_energy(watch):
    page = watch(played("ecos"), tick=60)
    predators = match_of(played("ecos").at(1)).state.bodies[2]
    script = """(({ at, extent }) => [at(...given), extent])(
        (await import('games/ecos/meadow.js')).fieldOf(story.scene(timeline, 0), false))"""
    rows = point_at(page, *ask(page, script, [x_of(predators.place[0]), y_of(predators.place[0])]))
    assert rows["Energy"] == f"{predators.energy[0]} of 480"


def test_a_body_keeps_its_number_from_birth_to_death(watch):
    script = """timeline.series((_, tick) => story.scene(timeline, tick).species).flatMap((species, tick, all) => {
        if (!tick) return [];
        const earlier = new Map(all[tick - 1].flatMap(({ bodies }) => bodies).map((body) => [body.id, body]));
        const step = (body, was) => (was ? Math.hypot(body.x - was.x, body.y - was.y) : -1);
        return species.flatMap(({ bodies }) => bodies.map((body) => step(body, earlier.get(body.id))));
    }).reduce(([born, most], step) => [born + (step < 0), Math.max(most, step)], [0, 0])"""
    episode = played("ecos").at(3)
    born, longest_step = ask(watch(episode), script)
    assert born == sum(row[0] == BIRTH for _, rows in match_of(episode).ticks() for row in rows)
    assert 10 < longest_step < 13  # a chasing predator's is 12


def test_cars_move_a_cell_or_cross_a_junction_and_never_overlap_at_any_link_length(watch):
    config = {"ewLinkCells": 2, "nsLinkCells": 11, "ewGateCells": 7, "nsGateCells": 1}
    script = """await import('games/signals/city.js').then(({ planOf }) => {
        const { lanes } = planOf(story.scene(timeline, 0).cells, false);
        let [longest, closest, earlier] = [0, Infinity, new Map()];
        for (let tick = 0; tick <= 120; tick++) {
            const places = new Map(story.scene(timeline, tick).cars.map((c) => [c.id, lanes[c.link].at(c.cell + 0.5)]));
            const apart = ([x, y], [farX, farY]) => Math.hypot(x - farX, y - farY);
            for (const [id, place] of places) {
                longest = Math.max(longest, apart(place, earlier.get(id) ?? place));
                for (const [other, far] of places) if (other !== id) closest = Math.min(closest, apart(place, far));
            }
            earlier = places;
        }
        return [longest, closest];
    })"""
    longest, closest = ask(watch(spillover.play("signals", seed=1, config=config)), script)
    assert (longest, closest) == (36 + 2 * 20, 20)  # a cell and a junction; the next lane
