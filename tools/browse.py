"""The same as `pcseg browse`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["browse", *sys.argv[1:]]))
