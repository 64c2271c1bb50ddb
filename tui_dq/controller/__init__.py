"""The playground without a screen: it takes commands in order, and publishes snapshots."""
