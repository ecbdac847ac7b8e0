"""Tables as spreadsheets hold them: pasted text, CSV and .xlsx, and the forms that puzzles are edited in."""
