"""The same as `pcseg export`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["export", *sys.argv[1:]]))
