"""Stories: episodes that are told, heard and learnt from."""
