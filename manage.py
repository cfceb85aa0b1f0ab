#!/usr/bin/env python
"""The `gndt` command, under the name that Django's documentation uses."""

from gndt.cli import main

if __name__ == "__main__":
    main()
