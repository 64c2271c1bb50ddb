"""The screen that says where an entry's value came from."""
