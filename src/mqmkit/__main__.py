"""`python -m mqmkit`."""

from mqmkit.cli import main

if __name__ == "__main__":
    main()
