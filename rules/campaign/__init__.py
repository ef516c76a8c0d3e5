"""What happens to saved characters between fights."""
