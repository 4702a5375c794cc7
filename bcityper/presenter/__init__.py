"""What the typist sees and hears."""
