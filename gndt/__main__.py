"""`python -m gndt` is the `gndt` command."""

from gndt.cli import main

if __name__ == "__main__":
    main()
