"""Users' tables, as people really save them: delimited text or Parquet, read block by block."""
