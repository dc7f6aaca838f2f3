"""The Flex Template's entry. A template has only named parameters, so this names the inputs."""

import argparse
import sys

from paryay.pipeline.cli import main

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--input", required=True, help="one or more, with spaces between")
    arguments, flags = parser.parse_known_args()
    sys.exit(main(["label", *arguments.input.split(), *flags]))
