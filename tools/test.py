"""The same as `pcseg test`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["test", *sys.argv[1:]]))
