"""Who may do what: roles and token scopes, their enforcement, and single sign-on."""
