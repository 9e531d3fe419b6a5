"""Any Mesa model as a game: `python -m playproof.mesa MODULE:CLASS [--watch METHOD]...`."""

from playproof.mesa._game import MesaGame

__all__ = ["MesaGame"]
