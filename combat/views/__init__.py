"""The pages and partials. Templates do all the wording."""
