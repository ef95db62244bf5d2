"""Deals: pledges and offers. They are public, heard a week later, and bind nobody, but the rules keep the count."""
