"""What is kept of a fight: its stored form, its commands as text, their erasure, and the proof of its dice."""
