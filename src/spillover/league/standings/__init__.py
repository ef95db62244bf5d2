"""What a league's results say: who is better, how surely, and at whose cost."""
