"""Who answers a view: a bot, a model, a user's code or a person."""
