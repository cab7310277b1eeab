"""The experiments of Japkowicz's talk."""
