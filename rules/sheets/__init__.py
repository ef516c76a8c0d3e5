"""Character sheets as people write them, in and out, and the words that both stages of reading share.

`importer` runs `decoding`, then `layouts`, then `meaning`. `writer` goes the other way.
"""
