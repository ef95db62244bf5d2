"""HTML in which every plain string is text."""

import html


class Html(str):
    """Markup that `tag` made. Any other string is escaped."""

    __slots__ = ()


def joined(*children: str) -> Html:
    return Html("".join(child if isinstance(child, Html) else html.escape(child) for child in children))


def tag(selector: str, *children: str, **attributes: object) -> Html:
    """`tag("td.number", "12", data_label="Gain")`. The selector is the program's own, never a user's."""
    name, *classes = selector.split(".")
    given = {"class": " ".join(filter(None, classes))} | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{html.escape(str(value))}"' for key, value in given.items() if value != ""
    )
    return Html(f"<{name}{written}>{joined(*children)}</{name}>")
