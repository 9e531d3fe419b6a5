"""Times the tester's side of three games of NetHack beside the game's own."""

import os
import re
import subprocess
import sys
from pathlib import Path

from ratio import ratio

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "target/dist/playproof-nethack"


def main() -> int:
    os.environ.setdefault("PLAYPROOF_NETHACK_HOME", str(ROOT / "target/nethack"))
    subprocess.run([PROGRAM, "install"], check=True, stdout=subprocess.DEVNULL)
    said = subprocess.check_output([PROGRAM, "bench", "--seeds", "1..3"], text=True)
    game, tester = map(float, re.findall(r"([\d.]+) µs a turn", said))
    is_met = ratio("testing NetHack", tester, ("the game itself", game), "µs a turn", at_most=5)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
