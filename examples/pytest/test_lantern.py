"""The Python twin of ../pygame/lantern.play. Run it with `pytest`."""

import playproof

WATCHES = {
    "score": "game.score",
    "mode": "game.mode",
    "won": "game.mode is Mode.WON",
    "player": "game.hero",
}
PROPERTIES = {"the score never drops": "always game.score >= prev(game.score)"}


def lantern() -> playproof.Agent:
    return playproof.start("pygame", "../pygame/main.py", watch=WATCHES, properties=PROPERTIES)


def test_the_first_coin_lies_on_the_way() -> None:
    with lantern() as agent:
        agent.do("press", "Start")
        assert agent.game.mode == "PLAY"
        agent.do("hold", "right")
        agent.wait_until("game.score == 1")
        assert agent.count("Coin") == 3


def test_the_level_can_be_won() -> None:
    with lantern() as agent:
        agent.solve("game.won")
        assert agent.entity("Hero").has_key
