"""The same as `pcseg init`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["init", *sys.argv[1:]]))
