"""What the pages that teach by moving things are made of: controls, figures and layout."""
