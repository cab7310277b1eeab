"""The evaluation methods: arrays in, frozen dataclasses out."""
