"""Independence in numbers: the three-variable page, and the editor's check."""
