"""Playbooks as the spreadsheets that lawyers keep. Start at `sheets.py`."""
