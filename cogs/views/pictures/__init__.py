"""Wound pictures, drawn by Pillow."""
