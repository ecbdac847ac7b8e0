"""The `parlour` command. The server and the database are imported only by the commands that use them."""
