"""What every fair history agrees on, after a time when nobody watched."""
