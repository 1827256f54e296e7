"""What widgets and static figures share: the palette, and data prepared for drawing."""
