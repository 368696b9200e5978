"""What the pages share: navigation, components, links, the course file and the CLI."""
