"""From a lawyer's correction to a tested change."""
