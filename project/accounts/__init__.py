"""Who may do what. Start at `roles.py`."""
