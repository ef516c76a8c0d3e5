"""Character sheets as people write them, in and out.

`importer` runs the stages: `decoding`; a layout (`text`, `table` or `structured`) that finds labelled values and
their sections; and `interpret`, which gives them a meaning. `writer` goes the other way.
"""
