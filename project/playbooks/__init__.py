"""Starting, replacing, reordering and trying out a playbook."""
