import streamlit as st

from core.classroom import tables
from core.i18n import _
from pages.parts import visitor
from pages.parts.classroom.new_round import table_terms
from pages.parts.classroom.table import play_bots
from pages.parts.web.guard import fragment

st.title(_("The six-seat table"), anchor=False)
saved = tables.latest_alone(visitor.device())
if saved:
    fragment(play_bots)()
with st.expander(_("New table"), expanded=saved is None):
    st.text(
        _(
            "Everyone chooses at once, in secret. Each market serves the lowest ask first, until its volume is used up."
        )
    )
    terms = table_terms(for_class=False)
    if st.button(_("Take a seat"), type="primary"):
        tables.start_alone(visitor.device(), terms)
        st.switch_page("pages/table.py")
