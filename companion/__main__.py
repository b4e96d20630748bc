"""`python -m companion` is `pyramid-cards`, for a Python whose scripts are not on the path."""

from companion.cli import main

if __name__ == "__main__":
    main()
