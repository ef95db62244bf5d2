"""Playing what a league lacks."""
