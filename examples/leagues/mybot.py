"""A governor for contagion: a view goes in, and a reply comes out."""


def decide(view):
    """Test hard all the time, and keep a light lockdown."""
    return {"lockdown": 2, "testing": 3}
