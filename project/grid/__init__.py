"""Every contract's answers at a glance, and finding among them at any size of project."""
