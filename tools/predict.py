"""The same as `pcseg predict`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["predict", *sys.argv[1:]]))
