"""The editor of a lot and its shops."""

from typing import Any

import streamlit as st

from core.games.ramen.instance import Ramen
from core.i18n import _
from pages.parts.boards.editing import Row, cells, number_column, table, text_column, whole
from pages.parts.web.widgets import choice


def edit(instance: Ramen) -> dict[str, Any]:
    with st.container(horizontal=True):
        width, height = whole(_("Width"), instance.width), whole(_("Height"), instance.height)
        rotations = choice(_("Ways a shop can face"), {1: "1", 2: "2", 4: "4"}, instance.rotations)
    shops_tab, lot_tab = st.tabs([_("Shops"), _("Blocked cells")])
    with shops_tab:
        st.caption(
            _(
                "Paste rows from a spreadsheet, or type. The door is the cell in front of it, counted from 0 at the shop's top left; left empty, it is below the middle. An empty value is the area."
            )
        )
        columns = {
            "name": text_column(_("Name")),
            "width": number_column(_("Width")),
            "height": number_column(_("Height")),
            "door_x": number_column(_("Door x")),
            "door_y": number_column(_("Door y")),
            "value": number_column(_("Value")),
        }
        rows = [
            shop.model_dump() | {"door_x": shop.door[0], "door_y": shop.door[1]} for shop in instance.shops
        ]
        shops = [_shop(row) for row in table("shops", rows, columns)]
    with lot_tab:
        marked = cells(width, height, {"blocked": instance.blocked}, {"blocked": _("Blocked cells")})
    return {"width": width, "height": height, "rotations": rotations, "shops": shops, **marked}


def _shop(row: Row) -> Row:
    middle = row["width"] // 2 if isinstance(row.get("width"), int) else 0
    door = [row.pop("door_x", middle), row.pop("door_y", row.get("height"))]
    return row | {"door": door}
