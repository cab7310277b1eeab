"""The experiments of Latkowski and Głowiński."""
