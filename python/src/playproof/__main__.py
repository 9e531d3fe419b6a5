"""`python -m playproof SCRIPT ARG...` runs a script that prints before it imports `playproof`."""

import os
import runpy
import sys

if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
    sys.exit("usage: python -m playproof SCRIPT [ARG...]")
del sys.argv[0]
sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
