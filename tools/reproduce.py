"""The same as `pcseg reproduce`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["reproduce", *sys.argv[1:]]))
