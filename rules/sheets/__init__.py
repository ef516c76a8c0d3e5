"""Character sheets as people write them: text, tables and JSON, in and out."""
