"""The Textual widgets and dialogs that several screens share."""
