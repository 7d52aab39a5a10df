"""The same as `pcseg analyze`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["analyze", *sys.argv[1:]]))
