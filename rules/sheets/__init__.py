"""Character sheets as people write them, in and out.

`layouts` cuts a file into a `Source` and finds each fighter's facts in it. `meaning` makes a sheet of those, and names
the text that each value came from. `importer` runs both, and works out what is left over. `writer` goes the other way.
"""
