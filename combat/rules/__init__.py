"""The rules, as pure functions of a state, an order and a source of dice."""
