"""What a move was worth: to the seat that made it, and to the others."""
