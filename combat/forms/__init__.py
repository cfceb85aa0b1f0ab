"""Forms: they read what users send, and hand it to the services."""
