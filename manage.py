#!/usr/bin/env python
"""The `gndt` command, for a checkout that is not installed."""

from gndt.cli import main

if __name__ == "__main__":
    main()
