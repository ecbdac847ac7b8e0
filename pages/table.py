import streamlit as st

from core.classroom import tables
from core.i18n import _
from pages.parts import visitor
from pages.parts.classroom.new_round import table_terms
from pages.parts.classroom.table import RULES, play_bots
from pages.parts.web.guard import fragment

st.title(_("The six-seat table"), anchor=False)
named = {"id": st.query_params["table"]} if "table" in st.query_params else {}
saved = next(iter(tables.recent_alone(visitor.device(), 1, **named)), None)
if saved:
    fragment(play_bots)(saved.id)
with st.expander(_("New table"), expanded=saved is None):
    st.text(_(RULES[0]))
    terms = table_terms(for_class=False)
    if st.button(_("Take a seat"), type="primary"):
        st.switch_page(
            "pages/table.py", query_params={"table": tables.start_alone(visitor.device(), terms).id}
        )
