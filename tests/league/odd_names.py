"""A name and talk that would do harm if they were taken for anything but text."""

NAME = "=1+1, <img src=x onerror=alert(1)> [b]é"
TALK = "</script><b>hush"
