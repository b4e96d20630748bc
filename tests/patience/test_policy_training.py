"""Self-play makes a policy better than it began."""

from pyramid_core.patience import numbered_deal
from pyramid_core.patience.hints import training
from pyramid_core.patience.hints._hints import SHAPE, MoveEvaluator
from pyramid_core.patience.hints.worlds import true_world

RULES = "rows=5,reserve=2,goal=pyramid,packs=1"
PLAN = training.Plan((RULES,), games=1200, rate=0.01, deals=200)


def wins(weights):
    worlds = (true_world(numbered_deal(number, RULES)) for number in range(1, 601))
    return sum(MoveEvaluator([world], [], weights, False, 0).policy_wins(1, 0) for world in worlds)


def test_training_from_nothing_wins_more_of_the_deals_that_it_never_saw():
    *_, (weights, examples) = training.train(PLAN, for_score=False)
    assert weights.shape == SHAPE
    assert examples > 1000
    assert wins(weights.tobytes()) > wins(bytes(weights.nbytes)) + 40


def test_training_gives_the_same_weights_each_time():
    once, again = (list(training.train(PLAN._replace(games=40, deals=5), True))[-1][0] for _ in range(2))
    assert (once == again).all()
