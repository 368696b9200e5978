"""What the Streamlit app and the exported site share: the views by name, the menu, the files."""
