"""Everything that needs no Beam."""
