"""Rendered films of each awkward thing that happens at a table, followed with the real reader."""

import copy
from dataclasses import replace
from functools import cache

import pytest

from pyramid_core.patience import Game, Rules, solve
from pyramid_core.patience.analysis.swaps import swapped
from pyramid_core.patience.follow import Follower
from tests.marks import slow_but_for
from tests.patience.real_table import DEAL, shuffled, told
from tests.vision.filming import RATE, Film
from tests.vision.restarts import is_true, restarts
from tests.vision.samples import FOLDER
from vision import LayoutError, SourceError, follow
from vision.patience.live.tracker import Tracker
from vision.patience.views import read_photo
from vision.pictures import load_picture


class Table:
    def __init__(self, film):
        self.film, self.tracker = film, Tracker(Follower(film.position.rules))

    def seen(self):
        return told([event for frame in self.film.cut() for event in self.tracker.feed(frame)])

    @property
    def follower(self):
        return self.tracker.follower

    def is_in_step(self):
        real, followed = self.film.position, self.follower.position
        cards = zip((*real.pyramid, real.waste_top), (*followed.pyramid, followed.waste_top), strict=True)
        return all((one and one.rank) == (other and other.rank) for one, other in cards)


@cache
def _dealt():
    table = Table(Film().wait())
    assert table.seen() == ["deal"]
    return table


@pytest.fixture
def table():
    return copy.deepcopy(_dealt(), {id(_dealt().film.stage): _dealt().film.stage})


def test_removals_and_draws_are_followed_without_reading_the_whole_table_again(table):
    table.film.play("Ks", "6d+7c", "draw", "draw", "draw", "5s+8c")
    assert table.seen() == ["Ks", "6d+7c", "draw 3c", "draw 3d", "draw 5s", "8c+5s"]
    assert table.is_in_step()
    assert table.tracker.observer.surveys == 1


def test_nothing_is_read_while_nothing_moves(table):
    table.film.wait(2)
    table.seen()
    table.film.wait(5)
    view = table.tracker.view
    assert table.seen() == []
    assert table.tracker.view is view or table.follower.doubts
    assert table.tracker.pace >= 0.2


def test_a_hand_that_rests_on_a_king_has_not_taken_it(table):
    table.film.wait(2, hand=table.film.over("Ks")).wait()
    assert table.seen() == []
    assert table.follower.position.score == 0


def test_a_move_is_followed_though_a_hand_stays_in_the_picture(table):
    table.film.hurry("Ks").wait(0.3, hand=table.film.over("8c"))
    assert table.seen() == ["Ks"]


def test_a_card_paired_from_the_hand_implies_its_draw(table):
    table.film.skip("draw", "draw").become(table.film.position).hurry("draw", "5s+8c").wait(1.8)
    assert table.seen() == ["draw 3d", "draw 5", "8c+5"]


def test_a_pair_picked_up_one_card_at_a_time_is_one_move(table):
    table.film.take("6d").wait(0.5).take("7c")
    assert table.seen() == ["6d+7c"]


def test_several_moves_between_two_clear_views(table):
    table.film.hurry("Ks", "4c+9d", "draw").wait()
    assert sorted(table.seen()) == ["9d+4c", "Ks", "draw 3c"]


def test_a_nudged_camera(table):
    table.film.play("draw")
    table.film.conditions = {"nudge": (0.3, -0.1, 2)}
    table.film.wait().play("Ks", "draw")
    assert table.seen() == ["draw 3c", "Ks", "draw 3d"]


def test_nudged_cards(table):
    table.film.play("draw")
    table.film.askew = {"Ks": (0.05, 0.35, 9), "3c": (0.25, 0.1, -12)}
    table.film.become(table.film.position)
    assert table.seen() == ["draw 3c"]
    table.film.play("Ks")
    assert table.seen() == ["Ks"]


def test_a_change_of_light(table):
    table.film.play("draw")
    table.film.conditions = {"light": 0.5, "warmth": 0.35}
    table.film.wait().play("6d+7c")
    assert table.seen() == ["draw 3c", "6d+7c"]


def test_a_move_taken_back(table):
    before = table.film.position
    table.film.play("6d+7c").become(before).play("Ks")
    assert table.seen() == ["6d+7c", "undo", "Ks"]
    assert table.is_in_step()


def test_discards_laid_face_up_in_the_picture_are_not_the_waste(table):
    table.film.discards = []
    table.film.play("Ks", "draw", "6d+7c")
    assert table.seen() == ["Ks", "draw 3c", "6d+7c"]


def test_p3_a_card_pulled_from_under_another_is_named_and_can_be_put_back(table):
    before = table.film.play("5h+8c").position
    table.film.take("7h", "6d")
    assert table.seen() == ["5h+8c", "foul"]
    assert table.follower.question.text.startswith("7♥ was still half covered by 9♦ (P3)")
    table.film.become(before)
    assert table.seen() == ["resume"]


def test_a_new_deal(table):
    table.film.play("Ks").become(Game(shuffled(3)).position)
    assert table.seen() == ["Ks", "deal"]
    assert table.is_in_step()


def test_when_half_the_pyramid_vanishes_it_asks(table):
    table.film.play("Ks")
    table.film.become(replace(table.film.position, pyramid=table.film.position.pyramid[:10] + (None,) * 18))
    assert table.seen() == ["Ks", "lost"]
    table.film.play("Kc")
    assert table.seen() == ["catch-up", "Kc"]


def test_joining_mid_game_and_playing_to_the_end():
    table = Table(Film("Pyramid: 9c Qd 2d" + " --" * 25 + "; Stock: Jh 4d; Waste: As", "tuts-tomb").wait())
    table.film.play("Qd+As", "draw", "2d+Jh", "draw", "9c+4d")
    assert table.seen() == ["join", "Qd+As", "draw Jh", "2d+Jh", "draw 4d", "9c+4d", "over"]


def test_a_king_thrown_away_unseen_and_then_a_redeal():
    film = Film(DEAL, "relaxed").skip(*["draw"] * 14)
    game = Game(Game(DEAL, "relaxed").position.view())
    for card in film.position.waste:
        game.play(f"draw {card}")
    table = Table(film.wait())
    assert table.seen() == ["join"]
    table.tracker.follower = Follower.from_game(game)  # as if it had been watched from the deal
    film.hurry("draw", "Kh").wait()
    assert table.seen() == []
    assert table.follower.stock_range == (9, 10)
    film.play(*["draw"] * 9, "redeal", "draw")
    assert table.seen()[8:] == ["draw 3h", "draw K", "K", "redeal", "draw 3c"]
    assert [card.rank for card in table.follower.position.stock] == [
        card.rank for card in film.position.stock
    ]


def test_a_face_up_stock():
    table = Table(Film(DEAL, "microsoft").wait())
    table.film.play("draw", "draw", "5s+8c")
    assert table.seen() == ["deal", "draw 3c", "draw 3d", "8c+5s"]
    assert table.follower.position.stock_top.rank == 12


def test_the_deal_is_watched_and_a_pyramid_that_will_not_fit_is_warned_of():
    film = Film()
    whole = film.position
    film.conditions = {"nudge": (0, 1.6, 0)}
    film.position = replace(whole, pyramid=whole.pyramid[:6] + (None,) * 22)
    table = Table(film.wait())
    assert table.seen() == []
    assert table.follower.is_dealing
    assert "does not fit" in table.tracker.observer.advice[0]


def test_a_photo_from_another_angle_continues_the_game(table):
    film = Film(tilt=25, roll=8, size=(1200, 900)).skip("Ks", "6d+7c", "4c+9d", "draw")
    photo = read_photo(film.picture(), table.follower.rules, table.follower.position)
    assert told(table.follower.see(photo.view)) == ["catch-up"]
    assert (table.follower.position.score, str(table.follower.position.waste_top)) == (5, "3c")


def test_a_player_who_holds_the_stock_discards_face_up_and_stacks_each_pair():
    film = Film()
    film.in_hand, film.discards = True, []
    table = Table(film.wait())
    film.stack("6d", "7c").play("draw", "draw", "draw").stack("5s", "8c")
    assert table.seen() == ["deal", "6d+7c", "draw 3c", "draw 3d", "draw 5s", "8c+5s"]


def test_a_cut_to_another_table_and_deal(table):
    table.film.play("Ks")
    other = Film(shuffled(3), table="cloth", roll=6, fill=0.8)
    other.count, other.frames = table.film.count, table.film.frames
    table.film = other.wait(0.5)
    assert table.seen() == ["Ks", "deal"]
    assert table.is_in_step()


def test_a_cut_to_later_in_the_same_game_is_a_gap(table):
    later = Film(table="cloth", roll=6, fill=0.8).skip("Ks", "draw", "draw")
    later.count, table.film = table.film.count, later
    later.wait(0.5)
    assert table.seen() == ["catch-up"]


def test_a_bare_table_is_a_win_on_video_and_a_question_in_a_photo():
    film = Film("Pyramid: 9c Qd Ad" + " --" * 25 + "; Stock: 4d; Waste: empty")
    by_photo, table = Follower("standard"), Table(film.wait())
    by_photo.see(read_photo(film.picture(), by_photo.rules).view)
    film.play("Qd+Ad", "draw", "9c+4d")
    assert table.seen()[-1] == "over"
    by_photo.see(read_photo(film.picture(), by_photo.rules, by_photo.position).view)
    assert (by_photo.question.kind, by_photo.position.is_won) == ("cleared", False)
    by_photo.carry_on()
    assert (table.follower.position.is_won, by_photo.position.is_won) == (True, True)


NEW_LAYOUTS = ["reserve", "giza", "king-tut", "apophis", "thirteen"]


def winning_film(rules, most_moves=None):
    """A film of the first deal that can be won, and its moves."""
    games = (Game(shuffled(seed, rules), rules) for seed in range(500))
    game, line = next((game, found.moves) for game in games if (found := solve(game)).winnable)
    film = Film(game.position, rules, size=(1600, 1200)).wait()
    return film, line[:most_moves]


@pytest.mark.parametrize("rules", slow_but_for(["reserve"], NEW_LAYOUTS))
def test_the_first_moves_of_each_layout_are_followed(rules):
    """`bench followed_layouts` follows them to the end."""
    film, moves = winning_film(rules, 5)
    events = follow((frame.image for frame in film.play(*moves).cut()), rules)
    assert [(e.move.kind, e.move.places) for e in events if e.move] == [(m.kind, m.places) for m in moves]


@pytest.mark.parametrize("source", [None, 2.5, b"film", "nowhere.mp4", []])
def test_follow_refuses_what_is_no_film(source):
    with pytest.raises(SourceError):
        list(follow(source))


@pytest.mark.parametrize("game", [None, Game(DEAL, "giza").position], ids=["first", "under way"])
def test_a_poker_showdown_is_no_game_of_giza(game):
    with pytest.raises(LayoutError):
        read_photo(load_picture(FOLDER / "showdown.jpg"), Rules.parse("giza"), game)


def late_film(left):
    """A winning game, once the pyramid is down to so many cards and the waste shows one."""
    film, moves = winning_film("tuts-tomb")
    first = film.picture()
    for move in moves:
        if film.position.score == 28 - left and film.position.waste:
            break
        film.skip(move)
    film.discards = [str(card) for card in film.position.discards[-4:]]
    return first, film


@pytest.mark.parametrize("left", [2, 1])
def test_the_last_cards_are_placed_by_where_the_pyramid_was_though_the_discards_show(left):
    first, film = late_film(left)
    last = list(follow([first, film.picture()], "tuts-tomb", rate=0.05))[-1].position
    assert (last.pyramid, last.waste_top) == (film.position.pyramid, film.position.waste_top)


def test_photos_of_a_lone_waste_card_and_of_nothing_are_asked_about():
    first, film = late_film(1)
    film.position = replace(film.position, pyramid=(None,) * 28)
    events = follow([first, film.picture(), 0 * first], "tuts-tomb", rate=0.05)
    assert [event.kind for event in events] == ["deal", "question", "question"]


@pytest.mark.parametrize("trouble", ["stalls", "is covered", "has a hand in the way"])
def test_two_draws_go_by_in_a_gap_while_the_camera(table, trouble):
    film = table.film.play("draw")
    if trouble == "stalls":
        film.count += 3 * RATE
    elif trouble == "is covered":
        film.conditions = {"light": 0}
        film.wait(3).conditions = {}
    else:
        film.wait(1.4, hand=film.over("3c"))
    film.skip("draw", "draw").wait(0.5)
    assert table.seen() == ["draw 3c", "catch-up"]
    assert is_true(table.follower, film.position)


def test_a_small_waste_on_the_far_side_of_the_table_is_read_from_above():
    table = Table(Film(tilt=55, size=(1280, 720), fill=0.7).wait())
    table.film.play("draw", "draw", "draw", "5s+8c")
    assert table.seen() == ["deal", "draw 3c", "draw 3d", "draw 5s", "8c+5s"]


def test_a_restart_at_any_second_states_nothing_untrue():
    """`bench restarts` does this to whole films."""
    game, film = Game(DEAL), Film().wait(1)
    for move in ("Ks", "draw", "draw", "draw", "5s+8c", "draw", "draw", "As+Qh", "draw", "Kd", "6d+7c"):
        game.play(move)
        film.hurry(move).wait(0.6)
    runs = list(restarts(film.cut(), game, (1, 4), watched=1))
    assert len(runs) > 8
    assert [run for run in runs if run.detail] == []


def test_a_camera_that_comes_back_to_no_pyramid_asks_whether_it_was_cleared(table):
    table.film.play("Ks")
    table.seen()
    table.tracker.start_afresh()
    table.film.position = replace(table.film.position, pyramid=(None,) * 28)
    table.film.skip("draw").wait(3)
    assert (table.seen(), table.follower.question.kind) == (["question"], "cleared")


def test_swaps_are_followed_on_video(table):
    table.follower.plan_swaps()
    for swap in table.follower.swaps:
        table.film.become(swapped(table.film.position, [swap]))
    table.film.play("draw")
    assert table.seen()[-2:] == ["correction", "draw 3c"]
    assert table.is_in_step()


def test_a_slow_hand_is_soon_allowed_its_time(table):
    film = table.film.play("5h+8c", "draw")
    for _ in range(5):
        x, y = film.over(str(film.position.waste_top))
        film.wait(1.4, hand=(x - 0.2, y - 0.4)).skip("draw").wait(0.5)  # over both indices
    seen = table.seen()
    assert (seen[2], seen[-1]) == ("catch-up", "draw Kd")


def test_pictures_a_second_apart_still_show_each_move():
    film = Film().wait().play("Ks", "draw", "draw")
    events = follow((frame.image for frame in film.cut()), rate=1)
    assert told(events) == ["deal", "Ks", "draw 3c", "draw 3d"]
