"""The same as `pcseg sixfold`."""

import sys

from pcseg.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["sixfold", *sys.argv[1:]]))
