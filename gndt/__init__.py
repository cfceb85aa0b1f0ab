"""The site, with no game logic: settings, the server, the command line and accounts."""
