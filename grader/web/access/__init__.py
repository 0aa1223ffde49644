"""Who may open which page: links, sessions, rules, form tokens and limits."""
